// What a person chooses before sitting down, and this browser remembers.

import { currentPlayer } from "../client/player.js";
import { preferences, savePreferences } from "../client/storage.js";
import { h } from "../ui/dom.js";
import { checkbox, field, select } from "../ui/widgets.js";
import { capital } from "../ui/words.js";

export const myName = () => preferences().name.trim() || currentPlayer()?.name || "Guest";

export function nameField() {
  const oninput = ({ target }) => savePreferences({ name: target.value });
  const props = {
    name: "name",
    maxlength: 40,
    autocomplete: "nickname",
    placeholder: currentPlayer()?.name ?? "Guest",
  };
  return field("Your name", h("input", { ...props, value: preferences().name, oninput }));
}

export function chosenBot({ name, bots }) {
  const chosen = preferences().bots[name];
  return bots.includes(chosen) ? chosen : bots[0];
}

export function botSelect(game, props) {
  const choose = (bot) => savePreferences({ bots: { ...preferences().bots, [game.name]: bot } });
  return select(
    game.bots.map((bot) => [bot, `${capital(bot)} bots`]),
    chosenBot(game),
    choose,
    props,
  );
}

export function missingRevealCheckbox() {
  const label = [
    "Let the game start if someone misses the shuffle",
    h(
      "small",
      "Otherwise the table closes. The price: a host could leave entropy out to choose among deals. You are told if it leaves yours out.",
    ),
  ];
  return checkbox(label, preferences().allowMissingReveal, (allowMissingReveal) =>
    savePreferences({ allowMissingReveal }),
  );
}
