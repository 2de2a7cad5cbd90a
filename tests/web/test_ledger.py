"""Cosmic Poker's ledger in the browser."""

import re

from playwright.sync_api import expect


def test_an_uncalled_bet_is_returned_and_only_the_rest_is_won(host, visitor):
    table = host.table("cosmic", 2, ["p1", "p2"], {"hands": 2, "powers": {"names": []}})
    table.play_until(lambda: "bet" in table.verbs("p1"))
    table.act("p1", "bet 99")
    table.act("p2", "fold")
    ann = visitor()
    ann.resume(table, "p2")

    lines = [re.compile(r"^99 chips\s*to p1 returned, uncalled"), re.compile(r"^2 chips\s*to p1 last one in")]
    expect(ann.page.locator(".ledger .payments li")).to_contain_text(lines)
    expect(ann.page.locator(".centre .payments li")).to_contain_text(lines)
    expect(ann.page.locator(".ledger h3")).to_have_text("Main pot: 2")
    expect(ann.story).to_contain_text("uncalled 99-chip stake returned, and wins the 2-chip pot")
