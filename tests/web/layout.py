"""The layout check: what is wrong with a table as it stands on the screen."""

from tests.web.people import DESKTOP, PHONE

FAULTS = """async () => {
    await new Promise(requestAnimationFrame); // the page has been told of a new size by then
    const [SMALLEST_TEXT, SMALLEST_TARGET] = [12, innerWidth <= 700 ? 44 : 24];
    const faults = new Set();
    const isShown = (each) => each.checkVisibility() && !each.closest(".spoken");
    const all = (selector) => [...document.querySelectorAll(selector)].filter(isShown);
    const say = (each, fault) => {
        const words = (each.ariaLabel ?? each.textContent).slice(0, 30);
        faults.add(`${each.localName}.${each.classList[0] ?? ""} "${words}" ${fault}`);
    };
    const box = (each) => each.getBoundingClientRect();
    const isInside = (inner, outer) =>
        inner.left > outer.left - 1 && inner.right < outer.right + 1 &&
        inner.top > outer.top - 1 && inner.bottom < outer.bottom + 1;

    const screen = new DOMRect(0, 0, innerWidth, innerHeight);
    const { scrollWidth, scrollHeight } = document.documentElement;
    if (!isInside(new DOMRect(0, 0, scrollWidth, scrollHeight), screen))
        faults.add(`the page is ${scrollWidth} by ${scrollHeight}`);

    // The list of rules may scroll, since an Edict is also played by its card.
    const kinds = ":is(button, a, input, select, summary):not(.rules > * + *)";
    const controls = all(`:is(.bar, .stage, .chat) ${kinds}`);
    const needed = all(".stage :is(.notice, .seat, .card, .pot, .play, .recap, .tip, .question, .rule)");
    for (const each of [...controls, ...needed]) {
        const frames = [each.closest(".seat"), each.closest(".ring"), each.closest(".dock")].filter(Boolean);
        if (!isInside(box(each), screen)) say(each, "is off the screen");
        else if (!each.closest(".overlay") && !frames.every((frame) => isInside(box(each), box(frame))))
            say(each, "is cut off");
    }
    for (const each of controls) {
        const { x, y, width, height } = box(each);
        const hit = document.elementFromPoint(x + width / 2, y + height / 2);
        if (hit && !each.contains(hit) && !hit.matches(".pickable")) say(each, "is covered");
        if (Math.min(width, height) < SMALLEST_TARGET - 0.1) say(each, `is ${width} by ${height}`);
    }
    for (const each of all("#page *")) {
        const size = parseFloat(getComputedStyle(each).fontSize);
        const hasText = [...each.childNodes].some((node) => node.data?.trim());
        if (hasText && size < SMALLEST_TEXT) say(each, `has text of ${size} px`);
    }
    const apart = all(".seat, .centre > *, .tip, .dock");
    apart.forEach((one, at) => {
        for (const other of apart.slice(at + 1)) {
            const [a, b] = [box(one), box(other)];
            const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
            if (across > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1)
                say(one, `overlaps ${other.classList[0]}`);
        }
    });
    return [...faults];
}"""


def faults(person):
    return person.page.evaluate(FAULTS)


def check(person):
    """On both screens. The person is left with the other one."""
    own = person.page.viewport_size
    found = {own["width"]: faults(person)}
    person.page.set_viewport_size(other := DESKTOP if own == PHONE else PHONE)
    found[other["width"]] = faults(person)
    assert not any(found.values()), found
