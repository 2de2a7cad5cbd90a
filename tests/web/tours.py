"""Holds a page or dialog to axe; and one off the table, to the sizes that a phone needs."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.people import DESKTOP, PHONE

# Text under 12 px, controls under 44 px, and anything wider than the screen. A link in a sentence is exempt.
TOO_SMALL = """() => {
    const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
    const shown = [...root.querySelectorAll("*")]
        .filter((each) => each.checkVisibility() && !each.closest(".spoken, [aria-hidden]"));
    const hasText = (each) => [...each.childNodes].some((node) => node.data?.trim());
    const textSize = (each) => parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1);
    const isSmall = ({ width, height }) => Math.min(width, height) < 43.5;
    return [
        ...shown.filter((each) => hasText(each) && !each.matches("title") && textSize(each) < 12),
        ...shown.filter((each) => each.matches("a:not(.text), button, select, summary, input")
            && isSmall((each.closest("label.check") ?? each).getBoundingClientRect())),
        ...shown.filter((each) => each.getBoundingClientRect().right > innerWidth + 1),
    ].map((each) => each.outerHTML.slice(0, 120));
}"""


SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 120)}`))"""


class Tour:
    """Collects what is wrong with each thing that a person is shown on a phone, until its page reloads."""

    def __init__(self, person):
        self.person, self.findings = person, []
        person.page.evaluate(Axe().axe_script)

    def check(self, name, words):
        page = self.person.page
        expect(page.locator("body")).to_contain_text(words)
        expect(page.locator(".still-waiting")).to_have_count(0)
        found = page.evaluate(SERIOUS)
        if page.locator(".room").count() and not page.locator("dialog").count():
            page.set_viewport_size(DESKTOP)  # where a table is laid out quite differently
            found += page.evaluate(SERIOUS)
            page.set_viewport_size(PHONE)
        else:
            found += page.evaluate(TOO_SMALL)
        self.findings += [(name, each) for each in found]

    def dialog(self, button, words):
        self.person.click(button)
        expect(self.person.dialog).to_contain_text(words)
        self.person.dialog.evaluate(
            "(dialog) => dialog.querySelectorAll('details').forEach((each) => (each.open = true))"
        )
        self.check(button, words)
        self.person.page.keyboard.press("Escape")
