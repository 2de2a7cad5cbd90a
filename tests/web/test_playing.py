"""Whole games in the browser, from the lobby to the rematch."""

import hashlib
import itertools
import re

from playwright.sync_api import expect

from facedown.engine.cosmic.options import EVEN
from tests.web.people import LAN_NAME, PHONE

HOSTILE = "<img src=x onerror=alert(1)>p1 $&"


def open_table(person, game, name, **settings):
    person.open().page.get_by_label("Your name").fill(name)
    person.page.get_by_role("region", name=game).get_by_role("button", name="New table").click()
    person.dialog.get_by_text("More options").click()
    for label, value in settings.items():
        control = person.dialog.get_by_label(re.compile(f"^{label.replace('_', ' ')}"))
        control.fill(str(value)) if isinstance(value, int) else control.select_option(label=value)
    person.click("Open the table")
    return person.page.get_by_label("Invite link").input_value()


def test_friends_play_cockroach_poker_from_a_link(visitor, host, hosting, tmp_path):
    ann, cy = visitor(), visitor()
    bob = visitor(f"http://{LAN_NAME}:{host.port}/", viewport=PHONE)
    link = open_table(ann, "Cockroach Poker", "Ann", Seats="3", Losing_count=3, Time_for_a_turn="10 minutes")
    route = link.removeprefix(host.url)
    bob.join(route, "Bob")
    assert bob.page.evaluate("crypto.subtle === undefined")
    cy.join(route, HOSTILE)

    # Ann tells the truth about her lowest card, and Bob passes it on as something else.
    expect(bob.seat("p1").get_by_role("timer")).to_have_text(re.compile(r"^\d+:\d\d$"))
    rank = ann.offer("p2")
    expect(bob.dock).to_contain_text(f"Ann says it is a {rank}")
    expect(bob.page.locator(".travelling").get_by_role("img")).to_have_accessible_name("a card, face down")
    bob.click("Peek and pass it on")
    expect(bob.page.locator(".travelling").get_by_role("img")).to_have_accessible_name(rank)
    bob.page.reload()
    bob.pick("claim", "K")
    bob.send(bob.confirm)
    assert bob.fits_the_screen()
    expect(cy.page.locator(".chain li")).to_have_text(
        [re.compile(f"Ann.*Bob a {rank}"), re.compile("a king")]
    )
    expect(cy.dock.get_by_role("button", name="It is a king")).to_be_visible()
    cy.click("It is not")
    expect(ann.story).to_contain_text(f"It is a {rank}. Bob takes it.")

    cy.say("<script>alert(2)</script> p2 cosmic-zap")
    expect(ann.story).to_contain_text(f"{HOSTILE}: <script>alert(2)</script> p2 cosmic-zap")
    expect(ann.seat("p3").locator(".name")).to_have_text(HOSTILE)
    assert ann.page.locator("main img, main script").count() == 0

    # From here on every card is true and believed, so it comes back to whoever offered it.
    people, taken = {"p1": ann, "p2": bob, "p3": cy}, {"p1": [], "p2": [rank], "p3": []}
    for seat, target in itertools.cycle([("p2", "p3"), ("p3", "p1"), ("p1", "p2")]):
        taken[seat].append(people[seat].offer(target))
        people[target].choose("accept")
        count = taken[seat].count(taken[seat][-1])
        if count == 2:
            expect(ann.seat(seat)).to_contain_text("One more loses")
        if count == 3:
            break
    expect(people[seat].dock).to_contain_text("You lose")
    expect(ann.dock).to_contain_text(
        re.compile("✓ The deal was checked and is fair.*your entropy.*signed the game")
    )
    expect(bob.dock).to_contain_text(re.compile("✓ The deal.*your entropy.*cannot check signatures"))

    _, (head, *lines) = bob.audit(hosting, tmp_path)
    assert (head["seat"], len(head["entropy"])) == ("p2", 64)
    seqs = [line["update"]["seq"] for line in lines if "update" in line]
    assert seqs == list(range(1, len(seqs) + 1))
    assert [line["sent"]["text"].split()[0] for line in lines if "sent" in line][:3] == [
        "peek",
        "pass",
        "offer",
    ]

    for person in people.values():
        assert all(
            request.url.startswith(person.url) and "fd_" not in request.url for request in person.requests
        )
        assert {socket.url.rpartition("/")[2] for socket in person.sockets} == {"Play"}
        calls = [request for request in person.requests if request.url.endswith(("/GetTable", "/SignHead"))]
        assert {request.headers["facedown-table"] for request in calls} == {head["table"]}
    ann.click("Rematch")
    for person in (bob, cy):
        expect(person.dock).to_contain_text(re.compile("Ann.* at a rematch"))  # so she has the first seat
        person.click("Join the rematch")
    expect(ann.dock).to_contain_text("Your turn")
    assert len({person.table_id() for person in people.values()} - {head["table"]}) == 1


def test_two_people_play_cosmic_poker(visitor, host, hosting, tmp_path):
    ann, bob = visitor(), visitor(viewport=PHONE)
    link = open_table(
        ann, "Cosmic Poker", "Ann", Seats="2", Rules="Plain", Hands=2, Time_for_a_turn="No clock"
    )
    ann.set_passing("Never pass for me")
    bob.open().prefer(passing="never")
    bob.join(link.removeprefix(host.url), "Bob")

    def both(verb):
        for person in (ann, bob):
            person.send(lambda person=person: person.choose(verb))

    both("pass")
    expect(ann.page.locator('[aria-current="step"]')).to_have_text("2First bets")
    ann.choose("bet")
    ann.dock.get_by_role("spinbutton").fill("1")
    expect(ann.dock).to_contain_text("from 2 to 99")
    expect(ann.dock.locator("[data-confirm]")).to_be_disabled()
    ann.dock.get_by_role("slider").fill("10")
    ann.click("Bet 10")
    bob.choose("raise")
    bob.click("Pot")
    bob.click("Raise to 32")  # the call of 10, and then the 22 that the pot holds
    ann.click("Call 22")
    expect(bob.page.locator(".pot")).to_contain_text("66")
    both("pass")
    ann.click("Keep all my cards")
    bob.dock.locator('[data-slot="cards"] button').first.click()
    bob.click("Replace 1 card")
    both("check")
    both("pass")
    for person in (ann, bob):
        expect(person.dock.locator('[aria-pressed="true"] .star')).to_have_count(5)
        person.click("Show these")
    ann.click("Change my five…")
    ann.send(ann.confirm)
    bob.click("Chat")
    expect(bob.story).to_contain_text(re.compile("Ann shows.*Ann shows"))
    both("pass")
    paid = ann.page.locator(".ledger .payments .chips b")
    expect(paid.first).to_be_visible()
    assert sum(map(int, paid.all_inner_texts())) == 66
    assert bob.fits_the_screen()
    both("pass")

    both("pass")
    bob.click("Fold")
    bob.click("Fold anyway")
    ann.send(lambda: ann.choose("pass"))
    expect(bob.dock.get_by_role("heading")).to_have_text(re.compile("win"))
    assert sum(map(int, bob.dock.locator(".standings .chips b").all_inner_texts())) == 200
    printed, (head, *_) = ann.audit(hosting, tmp_path)
    assert "unsigned" not in printed
    assert (head["version"], head["player_id"]) == (2, ann.stored("facedown:player")["id"])
    assert len(head["public_key"]) == 64


def test_one_click_starts_a_game_against_bots(visitor, host):
    ann = visitor().open()
    ann.page.get_by_label("Kind of bot").first.select_option("easy")
    with ann.page.expect_request("**/CreateTable") as creating:
        ann.page.get_by_role("button", name="Play against bots").first.click()
    assert creating.value.post_data_json["botMillis"] == 900
    table = host.call("GetTable", table_id=ann.table_id())["table"]
    assert table["standIn"] and table["players"][1]["bot"] == "easy"
    ann.offer("p2", "K")
    expect(ann.story).to_contain_text(re.compile("Bot 2 (believes|says|peeks)"))

    ann.click("Menu")
    ann.confirm_twice("Close the table")
    expect(ann.dock).to_contain_text("The table is closed")


def test_one_click_starts_cosmic_poker_with_the_even_powers(visitor, host):
    ann = visitor().open()
    cosmic = ann.page.get_by_role("region", name="Cosmic Poker")
    cosmic.get_by_role("button", name="Play against bots").click()
    table = host.call("GetTable", table_id=ann.table_id())["table"]
    assert table["options"]["cosmic"]["powers"]["names"] == list(EVEN)


def test_the_lobby_leads_to_a_listed_table_that_its_owner_fills(visitor, host):
    ann, eve = visitor().open(), visitor()
    ann.page.get_by_role("region", name="Cosmic Poker").get_by_role("button", name="New table").click()
    ann.dialog.get_by_label("List the table").check()
    ann.dialog.get_by_text("More options").click()
    ann.click("None")
    ann.dialog.get_by_label("Symbiote").check()
    ann.click("Open the table")
    expect(ann.page.get_by_role("alert")).to_contain_text("power")
    for power in ("Empath", "Pacifist", "Macron"):
        ann.dialog.get_by_label(power).check()
    ann.click("Open the table")
    table_id = ann.table_id()

    eve.open().page.locator(f'[data-table="{table_id}"]').get_by_role("link").click()
    eve.join(f"#/table/{table_id}", "Eve")
    ann.click("Remove Eve")
    expect(eve.page.get_by_role("alert")).to_contain_text("no longer have a seat")
    ann.click("Fill the free seats with bots")
    expect(eve.dock).to_contain_text("You are watching")
    assert sorted(eve.page.locator(".term.power").all_inner_texts()) == [
        "Empath",
        "Macron",
        "Pacifist",
        "Symbiote",
    ]
    assert "is dealt" not in eve.story.inner_text()
    eve.click("Symbiote")
    expect(eve.dialog).to_contain_text("twice the chips")
    host.call("CloseTable", ann.stored("facedown:player")["token"], table_id=table_id)


def test_a_turn_needs_only_the_keyboard(visitor, host):
    table = host.table("cockroach", 3, ["Ann", "Bob", "Cy"])
    ann = visitor().resume(table, "p1")
    expect(ann.dock).to_be_focused()

    def press(name):
        wanted = ann.dock.get_by_role("button", name=name).first
        for _ in range(40):
            ann.page.keyboard.press("Tab")
            if wanted.evaluate("button => button === document.activeElement"):
                return ann.page.keyboard.press("Enter")
        raise AssertionError(f"Tab never reaches {name}")

    ann.page.keyboard.press("Tab")
    ann.page.keyboard.press("Space")
    for name in ("Cy", re.compile("^A"), "Tell Cy"):
        press(name)
    expect(ann.story).to_contain_text("Ann slides a card to Cy: “It is an ace.”")
    expect(ann.dock).to_be_focused()


def test_the_page_hashes_as_sha256_does(visitor):
    messages = [bytes(range(size)) for size in (0, 1, 32, 55, 56, 63, 64, 65, 200)]
    hashed = (
        visitor()
        .open()
        .page.evaluate(
            """async (messages) => {
            const { fromHex, sha256, toHex } = await import("./client/bytes.js");
            return messages.map((hex) => toHex(sha256(fromHex(hex))));
        }""",
            [message.hex() for message in messages],
        )
    )
    assert hashed == [hashlib.sha256(message).hexdigest() for message in messages]
