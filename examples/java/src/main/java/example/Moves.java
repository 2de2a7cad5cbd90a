package example;

import facedown.v1.*;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

final class Moves {
  private static final Random RANDOM = new Random();

  private Moves() {}

  /** A random legal move, from the prompt alone. Put your strategy here. */
  static Move choose(Prompt prompt) {
    List<Choice> choices = prompt.getChoicesList().stream().filter(Moves::isKnown).toList();
    if (choices.isEmpty()) {
      return prompt.getStructuredDefault();
    }
    Choice choice = choices.get(RANDOM.nextInt(choices.size()));
    Move.Builder move = Move.newBuilder().setVerb(choice.getVerb());
    for (Slot slot : choice.getSlotsList()) {
      SlotValue.Builder value = SlotValue.newBuilder().setSlot(slot.getName());
      switch (slot.getKindCase()) {
        case PICK -> value.addAllPicks(picks(slot.getPick(), move.getValuesList()));
        case RANGE -> value.setAmount(between(slot.getRange().getLeast(), slot.getRange().getMost()));
        case SPLIT -> value.addAllShares(shares(slot.getSplit()));
      }
      move.addValues(value);
    }
    return move.build();
  }

  /** A slot with no kind has one that is newer than this program. */
  private static boolean isKnown(Choice choice) {
    return choice.getSlotsList().stream().allMatch(slot -> slot.getKindCase() != Slot.KindCase.KIND_NOT_SET);
  }

  private static List<String> picks(Pick pick, List<SlotValue> earlier) {
    int most = pick.getMost();
    for (SlotValue value : earlier) {
      if (value.getSlot().equals(pick.getWithin())) {
        most = Math.min(most, value.getPicksCount());
      }
    }
    List<String> options = new ArrayList<>(pick.getOptionsList());
    Collections.shuffle(options, RANDOM);
    return options.subList(0, between(pick.getLeast(), most));
  }

  private static List<Share> shares(Split split) {
    List<Share> shares = new ArrayList<>();
    int owed = split.getTotal();
    for (Share cap : split.getCapsList()) {
      int amount = Math.min(owed, cap.getAmount());
      shares.add(cap.toBuilder().setAmount(amount).build());
      owed -= amount;
    }
    return shares;
  }

  private static int between(int least, int most) {
    return RANDOM.nextInt(least, most + 1);
  }
}
