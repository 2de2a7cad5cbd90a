"""Cosmic Poker as a Game: it runs the flow of one hand after another, and resumes it with each move."""

from typing import Any

from facedown.engine.choices import Move, Seat
from facedown.engine.cosmic import betting, drawing, labels, plays, redealing, setups, views
from facedown.engine.cosmic.asks import Answer, Ask, Offer
from facedown.engine.cosmic.between_hands import HandStart, close_hand, name_of, open_hand
from facedown.engine.cosmic.cards import DEAL
from facedown.engine.cosmic.flow import play_hand
from facedown.engine.cosmic.ledger_text import ledger_lines
from facedown.engine.cosmic.options import PRESETS, VERSION_1_OPTIONS, CosmicOptions, CosmicSetup
from facedown.engine.cosmic.phases import OVER, STEP
from facedown.engine.cosmic.vocabulary import GLOSSARY, LEXICON, REVEALS
from facedown.engine.errors import BadSetup, IllegalMove, NotPrompted, UnreadableMove
from facedown.engine.game import Game, Result, Step, View
from facedown.engine.generator import Dice
from facedown.engine.happenings import Happening
from facedown.engine.notation import LONGEST_LINE
from facedown.engine.outcome import Place, ranked
from facedown.engine.prompts import LegalMove, Turn


class Cosmic(Game[CosmicOptions, CosmicSetup]):
    name = "cosmic"
    title = "Cosmic Poker"
    summary = "Pat Luther's draw poker, bent by Cosmic Encounter's aliens and Edicts. The largest stack wins."
    seat_counts = range(2, 9)
    latest_rules = 2
    lexicon = LEXICON
    phases = tuple(STEP)
    presets = PRESETS
    glossary = GLOSSARY
    options_type = CosmicOptions
    setup_type = CosmicSetup
    verb_labels = labels.VERBS
    slot_labels = labels.SLOTS
    reveals = REVEALS
    bots_path = "facedown.bots.cosmic:BOTS"
    ledger_key = "settlement"

    _view_stamp: object = None

    @classmethod
    def rules_for(cls, options: CosmicOptions) -> int:
        """Version 2 only adds options, so a table that uses none of them stays at version 1."""
        return 1 if options.model_dump().keys() <= VERSION_1_OPTIONS else 2

    @classmethod
    def check_table(cls, seats: int, options: CosmicOptions) -> None:
        super().check_table(seats, options)
        if 0 < len(options.powers) < seats:
            raise BadSetup(f"{seats} seats need {seats} powers or none, not {len(options.powers)}.")
        if (cards := sum(options.deck.values())) < seats * DEAL:
            raise BadSetup(f"{seats} seats need a deck of at least {seats * DEAL} cards, not {cards}.")
        for power, chips in options.handicap.items():
            if setups.starting_stack(power, options) < 1:
                raise BadSetup(
                    f"A handicap of {chips} leaves {power} no chips. Lower it, or raise the option 'chips'."
                )

    def start(self, setup: CosmicSetup | None = None) -> Step:
        start = setups.first_start(self.seats, self.options, setup or CosmicSetup(), self.generator)
        return Step(self._begin_hand(start, asked=0))

    def check(self, seat: Seat, move: Move | str) -> LegalMove:
        try:
            legal = super().check(seat, move)
        except NotPrompted:
            if not self.over and seat in self.seats and self.state.seats[seat].folded:
                raise NotPrompted(f"{seat} has folded, and makes no more moves in this hand.") from None
            raise
        except UnreadableMove:
            words = self.lexicon.words(move) if isinstance(move, str) and seat in self.waiting else []
            if words[:1] == ["draw"] and (rule := drawing.refusal(self.state, self.state.seats[seat], words)):
                raise IllegalMove(rule) from None
            raise
        # A move is stored as its line. With a table's own deck, a hand can be too large to name in one.
        if legal.many("cards") and len(f"{seat} {legal.text}") > LONGEST_LINE:
            raise IllegalMove(f"A move must fit in a line of {LONGEST_LINE} characters: name fewer cards.")
        return legal

    def play(self, seat: Seat, move: LegalMove) -> Step:
        self._moves.append((seat, move))
        try:
            ask = self._flow.send(Answer(self.state.seats[seat], move))
        except StopIteration:
            return self._end_hand()
        if ask is not self._ask or move.verb != "pass":
            self._view_stamp = object()
        if ask is self._ask:
            del self.waiting[seat]
        else:
            self._wait_for(ask)
        return Step(self._take_happenings())

    def view_stamp(self) -> object:
        """Most moves are passes that leave others to answer, and those change no view."""
        return self._view_stamp if type(self) is Cosmic else None  # a subclass may show more

    def final_places(self, result: Result) -> list[Place]:
        return ranked({seat: player.chips for seat, player in self.state.seats.items()}, scored=True)

    def describe_result(self, result: Result) -> list[str]:
        return ledger_lines(self.public_view()["settlement"], result)

    def scenario_keys(self) -> dict[str, Any]:
        return setups.written_out(self._start, self.state)

    def opening(self) -> dict[str, Any]:
        """The same as `scenario_keys`. Kept for programs written against version 1."""
        return self.scenario_keys()

    def role_of(self, seat: Seat) -> str | None:
        return None if self.options.redeal_powers else name_of(self.state.seats[seat].alien.power)

    def redeal_unseen(self, viewer: Seat | None, dice: Dice) -> bool:
        redealing.redeal(self.state, viewer, dice)
        self._view_stamp = object()
        return True

    def _begin_hand(self, start: HandStart, asked: int) -> list[Happening]:
        self._start, self._asked_before, self._asked = start, asked, asked
        self._moves: list[tuple[Seat, Move]] = []
        self._view_stamp = object()
        self.hand = start.number
        self.state = hand = open_hand(start, self.options, self.generator)
        text = f"Hand {hand.number} of {self.options.hands}: {hand.dealer} deals."
        hand.tell("hand-began", text, hand.seats[hand.dealer], amount=hand.number)
        self._flow = play_hand(hand)
        self._wait_for(next(self._flow))
        return self._take_happenings()

    def _end_hand(self) -> Step:
        hand, ledger = self.state, self.state.ledger
        assert ledger is not None
        start = close_hand(hand, ledger)
        result: Result = {
            "hand": hand.number,
            "chips": {seat: player.chips for seat, player in hand.seats.items()},
            "settlement": ledger.as_data(),
        }
        if start:
            return Step(self._take_happenings() + self._begin_hand(start, self._asked), result)
        self.phase = hand.phase = OVER
        self.waiting, self._view_stamp = {}, object()
        winners = views.winners(hand)
        first = hand.seats[winners[0]]
        text = f"{' and '.join(winners)} {'wins' if len(winners) == 1 else 'win'} with {first.chips} chips."
        hand.tell("game-over", text, first if len(winners) == 1 else None, amount=first.chips)
        return Step(self._take_happenings(), result | {"winners": [*winners]})

    def _wait_for(self, ask: Ask) -> None:
        self._ask = ask
        self._asked += 1
        self.phase = self.state.phase
        self.waiting = dict.fromkeys(sorted([each.seat for each in ask.players]), Turn(self._asked, ask.kind))

    def _take_happenings(self) -> list[Happening]:
        story, self.state.story = self.state.story, []
        return story

    def _offer(self, seat: Seat) -> Offer:
        return self._ask.offer(self.state.seats[seat])

    def _why_not(self, seat: Seat, verb: str) -> str | None:
        player = self.state.seats[seat]
        if verb in plays.UNITS:
            return plays.refusal(self.state, player, plays.UNITS[verb], self._ask)
        if verb in betting.VERBS and self._ask.what == "bet":
            return betting.refusal(self.state, player, verb)
        return f"{seat} cannot {verb} now. {self._ask.rule}"

    def public_view(self) -> View:
        view = views.public(self.state)
        view["asking"] = "" if self.over else self._ask.what
        if ledger := self.state.ledger or self._start.ledger:
            view["settlement"] = ledger.as_view()
        return view

    def private_view(self, seat: Seat) -> View:
        return views.private(self.state, self.state.seats[seat])

    def position(self) -> dict[str, Any]:
        return views.position(self.state)

    def __reduce__(self) -> tuple[Any, ...]:
        """A running flow cannot be copied, so a copy has the hand's start and moves, and replays them."""
        blank = type(self), (len(self.seats), self.options, self.generator, self.rules)
        if not self.phase:
            return blank
        moves = [(seat, Move(move.verb, move.values)) for seat, move in self._moves]
        return *blank, (self._start, self._asked_before, moves)

    def __setstate__(self, state: tuple[HandStart, int, list[tuple[Seat, Move]]]) -> None:
        start, asked, moves = state
        self._begin_hand(start, asked)
        for seat, move in moves:
            self.apply(seat, move)
