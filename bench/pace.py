"""How long a player waits in a hand of Cosmic Poker against bots: python -m bench.pace URL [HANDS]

It presses "Play against bots" at a running host, and answers at once whenever the page waits for it. It
checks or calls, so it stays to the showdown, and all the time that a hand takes is waiting.
"""

import shutil
import statistics
import sys

from playwright.sync_api import sync_playwright

# Plays `wanted` hands, or as many as the game and its chips last, and gives the seconds of each.
PLAYER = """(wanted) => new Promise((resolve) => {
    const ANSWERS = ["[data-verb=check]", "[data-verb=call]", "[data-verb=pass]", "[data-confirm]"];
    const seconds = [];
    let hand, since, isIn;
    const playing = setInterval(() => {
        const isOver = document.querySelector("h2.outcome");
        const now = isOver ? "over" : document.querySelector(".banner .aside")?.textContent;
        if (now !== hand) {
            if (isIn) seconds.push((performance.now() - since) / 1000);
            [hand, since, isIn] = [now, performance.now(), false];
        }
        const isOut = [...document.querySelectorAll(".mine .badge")].some((it) => it.textContent === "out");
        if (isOver || isOut || seconds.length === wanted) {
            clearInterval(playing);
            return resolve(seconds);
        }
        const answer = ANSWERS.map((each) => document.querySelector(`.dock ${each}`)).find(Boolean);
        isIn ||= Boolean(answer);
        if (answer && answer.ariaDisabled !== "true") answer.click();
    }, 25);
})"""


def waits(url: str, hands: int) -> list[float]:
    seconds: list[float] = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-headless-shell")
        )
        page = browser.new_page(reduced_motion="reduce")  # with no GPU, animations would slow the host
        while len(seconds) < hands:
            page.goto(url)
            cosmic = page.get_by_role("region", name="Cosmic Poker")
            cosmic.get_by_role("button", name="Play against bots").click()
            page.wait_for_selector(".banner .aside")
            seconds += page.evaluate(PLAYER, hands - len(seconds))
            print(f"{len(seconds)} of {hands} hands", file=sys.stderr)
    return seconds


if __name__ == "__main__":
    found = waits(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 30)
    print(
        f"{len(found)} hands: mean {statistics.mean(found):.1f} s, median {statistics.median(found):.1f} s, "
        f"from {min(found):.1f} to {max(found):.1f} s"
    )
