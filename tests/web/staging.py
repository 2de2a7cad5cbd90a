"""Brings a power or an Edict about at a live table, which takes no set-up, by its options alone.

Ann is in the browser. Bob and the others play through the API, as does Ann until the moment in question.
"""

import re

from playwright.sync_api import expect

SIXES, MIXED, WITH_COMPROMISES = {"6": 60}, {"6": 20, "8": 20, "10": 20}, {"6": 45, "C": 15}
BYSTANDERS = ["mind", "aura", "trader"]  # powers that do nothing unless they are used
DEALS = 300


class Game:
    def __init__(self, host, ann, term):
        self.host, self.ann, self.term = host, ann, term
        self.verb = f"{term['kind']} {term['name']}"

    def deal(self, deck=None, seats=2, powers=None, wanted=lambda mine, *others: True, **options):
        """Deals until Ann has the effect, and `wanted` likes the hands, hers first."""
        name, is_power = self.term["name"], self.term["kind"] == "power"
        if powers is None:
            powers = [name, *(each for each in BYSTANDERS if each != name)][:seats] if is_power else []
        deck = deck or (MIXED if is_power else {name: 20, "6": 20})
        options = {"hands": 2, "powers": {"names": powers}, "deck": {"counts": deck}} | options
        for _ in range(DEALS):
            self.table = table = self.host.table(
                "cosmic", seats, [f"p{n + 1}" for n in range(seats)], options
            )
            dealt = {each["seat"]: each.get("power") for each in table.view()["seats"]}
            self.me, *self.others = order = sorted(dealt, key=lambda seat: dealt[seat] != name)
            hands = [table.view(seat)["hand"] for seat in order]
            if name in (dealt[self.me], *hands[0]) and wanted(*hands):
                self.other, self.hands = self.others[0], hands
                return self
        raise AssertionError("no deal had the cards that the test needs")

    def reach(self, verb=None):
        """Plays on until Ann may use the verb, and has her look."""
        self.table.play_until(lambda: (verb or self.verb) in self.table.verbs(self.me), last=self.me)
        return self.look()

    def reach_phase(self, phase, hand=1):
        def is_there():
            view = self.table.view()
            return (view["phase"], view["handNumber"]) == (phase, hand)

        self.table.play_until(is_there)
        return self

    def look(self):
        if self.table.id not in self.ann.page.url:
            self.ann.resume(self.table, self.me)
            expect(self.ann.dock).to_contain_text(self.term["rule"].partition(" As written")[0][-12:])
        self.ann.catch_up(self.table)
        return self

    def begin(self, verb=None):
        self.reach(verb).ann.choose(verb or self.verb)
        return self

    def finish(self, **picks):
        """Picks, confirms, and has the others let the play stand."""
        for slot, options in picks.items():
            self.ann.pick(slot, *([options] if isinstance(options, str) else options))
        self.ann.send(self.ann.confirm)
        self.table.play_until(lambda: self.table.view().get("asking") != "reaction")
        return self

    def play(self, **picks):
        return self.begin().finish(**picks)

    def show(self, *five):
        """Shows the suggested five, or these cards in its place."""
        self.reach("show")
        while five and (picked := self.ann.dock.locator('.held[aria-pressed="true"]')).count():
            picked.first.click()
        return self.finish(cards=five)

    def tells(self, sentence):
        """ANN and BOB stand for the two seats' names, which are those of their seats."""
        pattern = sentence.replace("ANN", self.me).replace("BOB", self.other)
        expect(self.look().ann.story).to_contain_text(re.compile(pattern, re.IGNORECASE))

    def settles(self, sentence):
        self.reach_phase("closing").tells(sentence)

    def holds(self, cards):
        assert sorted(self.table.view(self.me)["hand"]) == sorted(cards)
        expect(self.look().ann.dock.locator(".hand .card")).to_have_count(len(cards))
