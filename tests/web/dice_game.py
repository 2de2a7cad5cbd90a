"""Liar's Dice in a browser, from the lobby to the saved record.

For a host that is already running: python -m tests.web.dice_game URL FOLDER
"""

import re
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.support.tools import require
from tests.web.people import CHROMIUM_FLAGS, CHROMIUMS, Person


def sit_down(person, seats=3, dice=2):
    """Opens a table with bots in all other seats."""
    person.open().page.get_by_label("Your name").fill("Ann")
    person.page.get_by_role("region", name="Liar's Dice").get_by_role("button", name="New table").click()
    person.dialog.get_by_text("More options").click()
    for label, value in (("Seats", seats), ("Bots", seats - 1), ("Pace of bots", "Instant")):
        person.dialog.get_by_label(re.compile(f"^{label}")).select_option(label=str(value))
    person.dialog.get_by_label(re.compile("^Dice")).fill(str(dice))
    person.click("Open the table")
    expect(person.seat("p1").get_by_role("group", name="Cup").get_by_role("img")).to_have_count(dice)


def play_out(person):
    """Opens with a bid of one six, and challenges any bid."""
    end, liar = person.page.locator("h2.outcome"), person.dock.get_by_role("button", name="Liar!")
    while True:
        expect(end.or_(person.dock.locator("[data-confirm]")).or_(liar).first).to_be_visible()
        if end.is_visible():
            return
        answered = person.page.locator(".room").get_attribute("data-seq")
        if liar.is_visible():
            person.send(liar.click)
        else:
            person.pick("face", "6")
            person.send(person.confirm)
        expect(person.page.locator(".room")).not_to_have_attribute("data-seq", answered)


def main(url, folder):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=require(*CHROMIUMS), args=CHROMIUM_FLAGS)
        person = Person(browser, url)
        sit_down(person)
        play_out(person)
        person.save("Save record", folder).rename(folder / "record.jsonl")
        person.save("Save receipt", folder).rename(folder / "receipt.jsonl")
        assert not person.faults, person.faults


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
