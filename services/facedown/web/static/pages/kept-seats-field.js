// The part of the form for a new table that keeps seats for players.

import { call } from "../client/api.js";
import { acquaintances } from "../client/own-tables.js";
import { currentPlayer } from "../client/player.js";
import { attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, checkbox, field, select } from "../ui/widgets.js";
import { counted } from "../ui/words.js";

const TIMES = [
  [300, "5 minutes"],
  [1800, "30 minutes"],
  [10_800, "3 hours"],
  [86_400, "A day"],
  [604_800, "A week"],
];

export class KeptSeatsField {
  #changed;
  #names = new Map(); // of the players on offer, by id
  #chosen = new Set();
  #seconds = 1800;
  #typed = "";

  constructor(changed) {
    this.#changed = changed;
    Promise.allSettled(acquaintances().map((id) => this.#learn(id))).then(changed);
  }

  async #learn(playerId) {
    const { player } = await call("PlayerService/GetPlayer", { playerId });
    if (player.deleted) throw new Error("That player has been deleted.");
    this.#names.set(playerId, player.name);
  }

  /** Chooses the player whose id is typed, if any is. */
  async #addTyped() {
    const id = this.#typed.trim().toLowerCase();
    if (!id) return;
    if (!/^[a-z2-7]{24}$/.test(id))
      throw new Error("A player's id has 24 letters and digits. It is not a name.");
    if (id === currentPlayer()?.id) throw new Error("That is your own id, and you have a seat anyway.");
    await this.#learn(id);
    this.#chosen.add(id);
    this.#typed = "";
    this.#changed();
  }

  /** The fields for CreateTable, at a table that has `free` seats for other people. */
  async request(free) {
    if (free < 1) return {};
    await this.#addTyped();
    const { size } = this.#chosen;
    if (size > free)
      throw new Error(`You keep seats for ${size} players, but the table has ${counted(free, "free seat")}.`);
    return size ? { reservedFor: [...this.#chosen], reservedSeconds: this.#seconds } : {};
  }

  draw() {
    const one = ([id, name]) => {
      const change = (isOn) => {
        this.#chosen[isOn ? "add" : "delete"](id);
        this.#changed();
      };
      // Names are not unique, so each has the start of its id.
      return checkbox([h("bdi", name), h("small", id.slice(0, 6))], this.#chosen.has(id), change, {
        key: id,
      });
    };
    const add = () => attempt(() => this.#addTyped());
    const input = h("input", {
      value: this.#typed,
      autocomplete: "off",
      autocapitalize: "none",
      spellcheck: "false",
      oninput: ({ target }) => {
        this.#typed = target.value;
        this.#changed();
      },
      onkeydown: (event) => {
        if (event.key !== "Enter") return;
        event.preventDefault(); // or it would open the table
        add();
      },
    });
    return h(
      "details",
      h("summary", "Keep seats for friends", this.#chosen.size > 0 && ` (${this.#chosen.size})`),
      h(
        "p",
        h("small", "Nobody else can take those seats for a while. You still send your friends the link."),
      ),
      this.#names.size > 0 && h(".grid", [...this.#names].map(one)),
      h(
        ".row.joining.wide",
        field("A friend's player id, from their page Your player", input),
        button("Add", add),
      ),
      field(
        "Keep them for",
        select(TIMES, this.#seconds, (seconds) => (this.#seconds = seconds)),
      ),
    );
  }
}
