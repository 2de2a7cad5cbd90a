// Setting up a table.

import { host } from "../client/host.js";
import { createTable, join } from "../client/joining.js";
import { adminToken, keepAdminToken } from "../client/storage.js";
import { displayOf } from "../table/scene.js";
import { oneAtATime, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { checkbox, field, form, select } from "../ui/widgets.js";
import { capital, range } from "../ui/words.js";
import { anyOptionFields } from "./any-options.js";
import { botSelect, chosenBot, missingRevealCheckbox } from "./choices.js";
import { KeptSeatsField } from "./kept-seats-field.js";
import { optionFields } from "./options.js";

/** How long a bot takes over a turn: slow enough to follow. */
const naturalPace = (game) => displayOf(game.name).botMillis ?? 900;

const pacesOf = (game) => [
  [2 * naturalPace(game), "Leisurely"],
  [naturalPace(game), "Natural"],
  [Math.round(naturalPace(game) / 3), "Brisk"],
  [0, "Instant"],
];
const CLOCKS = [
  [20, "20 seconds"],
  [60, "1 minute"],
  [180, "3 minutes"],
  [600, "10 minutes"],
  [0, "No clock"],
];

/** A game's sets of options. The first is the page's default: `even`, where the game has it. */
function presetsOf({ defaultOptions, presets = [] }) {
  const all = [{ name: "standard", description: "The usual rules.", options: defaultOptions }, ...presets];
  return [...all.filter(({ name }) => name === "even"), ...all.filter(({ name }) => name !== "even")];
}

/** The clocks that the host allows at a rated table. */
function ratedClocks() {
  const { minSeconds, maxSeconds } = host.ratedTables;
  const allowed = CLOCKS.filter(([seconds]) => seconds >= minSeconds && seconds <= maxSeconds);
  return allowed.length ? allowed : [[maxSeconds, `${maxSeconds} seconds`]];
}

async function start(game, request, name) {
  const table = await createTable({ ...request, bot: chosenBot(game) }, name);
  try {
    if (request.bots < request.seats) await join(table, name);
  } finally {
    location.hash = `#/table/${table.id}`;
  }
}

/** The table has no turn clock, since no other person waits. */
export async function startAgainstBots(game, name) {
  const { seats } = displayOf(game.name);
  const request = {
    game: game.name,
    seats,
    bots: seats - 1,
    botMillis: naturalPace(game),
    turnSeconds: 0,
    standIn: true,
  };
  if (host.createNeedsAdmin && !adminToken()) openNewTable(game, name, request);
  else await start(game, { ...request, options: presetsOf(game)[0].options }, name);
}

export function openNewTable(game, name, initial = {}) {
  const request = {
    game: game.name,
    seats: displayOf(game.name).seats,
    bots: 0,
    botMillis: naturalPace(game),
    turnSeconds: 60,
    rated: false,
    listed: false,
    openRecord: false,
    standIn: true,
    strictDeal: false,
    ...initial,
  };
  const presets = presetsOf(game);
  const starting = oneAtATime();
  let [preset] = presets;
  const { field: own } = displayOf(game.name);
  let options = structuredClone(preset.options[own]);
  const kept = new KeptSeatsField(() => dialog.draw());

  const dialog = openDialog(`New table of ${game.title}`, ({ draw }) => {
    const set = (key) => (value) => {
      request[key] = value;
      request.bots = Math.min(request.bots, request.seats);
      draw();
    };
    const choose = (key, choices) => select(choices, request[key], set(key));
    const numbers = (first, last) => range(first, last).map((number) => [number, String(number)]);
    const usePreset = (chosen) => {
      preset = presets.find((each) => each.name === chosen);
      options = structuredClone(preset.options[own]);
      draw();
    };
    const setRated = (rated) => {
      const clocks = ratedClocks().map(([seconds]) => seconds);
      Object.assign(request, { rated, standIn: !rated, strictDeal: rated });
      if (!rated) return draw();
      request.bots = 0;
      if (!clocks.includes(request.turnSeconds)) request.turnSeconds = clocks.at(-1);
      usePreset(preset.name);
    };
    const { rated } = request;
    const submit = ({ admin }) => {
      if (admin) keepAdminToken(admin.trim());
      starting(async () => {
        const whole = { ...request, ...(await kept.request(friends)), options: { [own]: options } };
        await start(game, whole, name);
      });
    };
    const friends = request.seats - request.bots - 1;
    const company = friends < 0 ? "You will watch the bots play." : `You, and a link for ${friends} more.`;
    return form(
      ".stacked",
      submit,
      h(
        ".fields",
        field("Seats", choose("seats", numbers(game.minSeats, game.maxSeats))),
        field(
          "Bots",
          choose("bots", numbers(0, rated ? 0 : request.seats)),
          friends ? company : "You against the bots.",
        ),
        field(
          "Rules",
          select(
            presets.map((each) => [each.name, capital(each.name)]),
            preset.name,
            usePreset,
          ),
          preset.description,
        ),
        field("Time for a turn", choose("turnSeconds", rated ? ratedClocks() : CLOCKS)),
      ),
      host.ratedTables.canCreate &&
        checkbox(
          [
            "Rated",
            h("small", "No bots, a preset's rules and a strict deal. Whoever is gone at the end is last."),
          ],
          rated,
          setRated,
        ),
      !rated && checkbox("Let a bot stand in for anyone who is away", request.standIn, set("standIn")),
      !rated &&
        checkbox(
          ["Strict deal", h("small", "The table closes unless everyone is there to shuffle when it fills.")],
          request.strictDeal,
          set("strictDeal"),
        ),
      checkbox("List the table in the lobby, where anyone may join", request.listed, set("listed")),
      checkbox("Let anyone with the link replay the game afterwards", request.openRecord, set("openRecord")),
      friends > 0 && kept.draw(),
      !rated &&
        h(
          "details",
          h("summary", "More options"),
          h(
            ".fields",
            field("Kind of bot", botSelect(game)),
            field("Pace of bots", choose("botMillis", pacesOf(game))),
          ),
          !request.strictDeal && missingRevealCheckbox(),
          (own === "other" ? anyOptionFields : optionFields)(game, options, draw),
        ),
      host.createNeedsAdmin &&
        field(
          "Admin token",
          h("input", { name: "admin", type: "password", required: true, value: adminToken() }),
          "On this host, only the admin opens tables.",
        ),
      h("button.primary", { type: "submit" }, "Open the table"),
    );
  });
}
