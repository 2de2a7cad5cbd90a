"""People at browsers. Each has a context of its own, and acts only by clicks and keys."""

import base64
import copy
import json
import re
import time

from playwright.sync_api import expect

from facedown.v1.table_service_pb2 import PlayResponse

PATIENCE = 60_000  # ms
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 667}
TOUCH = {"viewport": PHONE, "has_touch": True, "is_mobile": True}

# A script knows the game and never misses a button, so it does without the guide and the guard on clicks.
PRACTISED = {"guided": {"cosmic": True}, "guardsClicks": False}
PREFERENCES = "facedown:preferences"

# Chromium takes this name for the loopback address, yet treats it as it would another machine's.
LAN_NAME = "club.test"
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")  # lightest first
CHROMIUM_FLAGS = [f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1", "--no-proxy-server"]

# A toast that brings good news goes after two seconds, which a busy machine can sleep through.
TOAST = "toast: "
LOG_TOASTS = f"""new MutationObserver((changes) => {{
    for (const node of changes.flatMap(({{ addedNodes }}) => [...addedNodes]))
        if (node.matches?.(".toast[role=alert]") && node.checkVisibility())
            console.debug("{TOAST}" + node.textContent);
}}).observe(document, {{ childList: true, subtree: true }})"""

expect.set_options(timeout=PATIENCE)


class Person:
    def __init__(self, browser, url, viewport=DESKTOP, has_sockets=True, **context):
        """Without sockets the page falls back to Connect, so `page.route` sees its Watch and Act."""
        self.url = url
        self.context = browser.new_context(**{"viewport": viewport, "reduced_motion": "reduce"} | context)
        self.context.set_default_timeout(PATIENCE)
        if not has_sockets:
            self.context.route_web_socket("**/Play", lambda socket: socket.close())
        self.context.add_init_script(
            f"if (location.host) localStorage['{PREFERENCES}'] ??= JSON.stringify({json.dumps(PRACTISED)})"
        )
        self.context.add_init_script(LOG_TOASTS)
        self.faults = []  # uncaught errors, and breaches of the Content-Security-Policy
        self._open_tab()

    def another_tab(self):
        """The same person, at one more tab of the same browser."""
        other = copy.copy(self)
        other._open_tab()
        return other

    def _open_tab(self):
        self.page = self.context.new_page()
        self.requests, self.sockets, self.toasts = [], [], []
        self.outcomes = []  # of its moves: the reason for a refusal, or nothing
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self._note)
        self.page.on("request", lambda request: self.requests.append(request))
        self.page.on("websocket", self._note_socket)
        self.page.on("response", self._note_reply)
        self.dock = self.page.get_by_role("region", name="Controls")
        self.notices = self.page.locator(".notices")
        self.story = self.page.get_by_role("log")
        self.dialog = self.page.locator("dialog").last

    def _note(self, message):
        if message.text.startswith(TOAST):
            self.toasts.append(message.text.removeprefix(TOAST))
        elif message.type == "error" and not re.match(
            "Failed to load resource|WebSocket connection to", message.text
        ):
            self.faults.append(message.text)

    def _note_socket(self, socket):
        def note_results(frame):
            self.outcomes += [result.status.reason for result in PlayResponse.FromString(frame).results]

        self.sockets.append(socket)
        socket.on("framereceived", note_results)

    def _note_reply(self, reply):
        if reply.url.endswith("/Act"):
            self.outcomes.append("" if reply.ok else reply.headers.get("trailer-facedown-reason", "failed"))

    def open(self, route=""):
        self.page.goto(self.url + route)
        return self

    def stop_the_clock(self):
        """In all its tabs, no timer fires until `page.clock` is run."""
        self.page.clock.install()
        self.page.clock.pause_at(time.time() + 3600)
        return self

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).last.click()

    def join(self, route, name):
        self.open(route)
        self.page.get_by_label("Your name").fill(name)
        self.click("Take a seat")
        expect(self.page.locator(".seat.mine")).to_be_visible()
        return self

    def sit(self, table, seat):
        """Takes over a seat that was joined through the API."""
        self.open(table.route)
        expect(self.dock).to_be_visible()
        self.click("Menu")
        self.page.get_by_label("Seat token").fill(table.tokens[seat])
        self.page.keyboard.press("Enter")
        expect(self.page.locator(".seat.mine")).to_have_attribute("data-seat", seat)
        return self

    def store(self, key, value):
        self.page.evaluate("([key, value]) => localStorage.setItem(key, JSON.stringify(value))", [key, value])

    def prefer(self, **changes):
        self.store(PREFERENCES, self.stored(PREFERENCES) | changes)
        return self

    def stored(self, key):
        return self.page.evaluate("(key) => JSON.parse(localStorage.getItem(key))", key)

    def ticket(self, table):
        return self.stored(f"facedown:table:{table.id}")["seating"]

    def confirm_twice(self, name):
        """For a button whose dialog asks again in the same words."""
        self.click(name)
        self.click(name)

    def offer(self, target, claim=""):
        """Slides the first card in the hand, and gives its rank. With no claim, it tells the truth."""
        first = self.dock.locator('[data-slot="card"] button').first
        first.click()
        rank = first.get_attribute("data-option")
        self.pick("target", target)
        self.pick("claim", claim or rank)
        self.send(self.confirm)
        return rank

    def say(self, text):
        self.page.get_by_role("textbox", name="Chat").fill(text)
        self.click("Send")

    def audit(self, hosting, folder):
        """What `facedown audit` prints of the record and this receipt, which must pass; and the receipt."""
        receipt, record = self.save("Save receipt", folder), self.save("Save record", folder)
        audit = hosting.run("audit", record, "--receipt", receipt)
        assert audit.returncode == 0, audit.stdout + audit.stderr
        return audit.stdout, [json.loads(line) for line in receipt.read_text().splitlines()]

    def resume(self, table, seat):
        """Like `sit`, but at once: as if this browser had had the seat all along."""
        shown = table.call("GetTable")["table"]
        pins = {pin: base64.b64decode(shown[pin]).hex() for pin in ("commitment", "hostKey")}
        seating = {"seat": seat, "token": table.tokens[seat], "entropy": "", "receipt": seat} | pins
        if self.page.url == "about:blank":
            self.open()
        self.store(f"facedown:table:{table.id}", {"game": table.game, "seating": seating})
        self.open(table.route)
        expect(self.page.locator(".seat.mine")).to_have_attribute("data-seat", seat)
        return self

    def set_passing(self, label):
        self.click("Menu")
        self.page.get_by_label(label).check()
        self.page.keyboard.press("Escape")

    def catch_up(self, table):
        expect(self.page.locator(".room")).to_have_attribute("data-seq", str(table.now()["seq"]))

    def table_id(self):
        self.page.wait_for_url(re.compile("#/table/"))
        return self.page.url.rpartition("/")[2]

    def seat(self, seat):
        return self.page.locator(f'[data-seat="{seat}"]')

    def choose(self, verb):
        self.dock.locator(f'[data-verb="{verb}"]').click()

    def pick(self, slot, *options):
        for option in options:
            of_slot = (
                f':is([data-slot="{slot}"] *, [data-pick="{slot}"])'  # a phone picks a seat on the table
            )
            self.page.locator(f'{of_slot}[data-option="{option}"][aria-pressed="false"]').first.click()

    def confirm(self):
        self.dock.locator("[data-confirm]").click()

    def send(self, last_click):
        """Makes a move, and waits until the host has accepted it."""
        assert self.outcome_of(last_click) == ""

    def outcome_of(self, last_click):
        before = len(self.outcomes)
        last_click()
        self._wait_until(lambda: len(self.outcomes) > before, "the host has answered no move")
        return self.outcomes[before]

    def is_told(self, text):
        """Waits until a toast with this text has been shown, though it may have gone since."""
        self._wait_until(lambda: text in self.toasts, f"no toast has said {text!r}")

    def _wait_until(self, condition, complaint):
        give_up = time.monotonic() + PATIENCE / 1000
        while not condition():
            assert time.monotonic() < give_up, complaint
            self.page.wait_for_timeout(10)

    def save(self, button, folder):
        with self.page.expect_download() as downloading:
            self.click(button)
        path = folder / downloading.value.suggested_filename
        downloading.value.save_as(path)
        return path

    def fits_the_screen(self):
        return self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]
