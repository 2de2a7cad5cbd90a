"""The lobby: one's own tables, the form for a new one, and a host that is away."""

import re

from playwright.sync_api import expect

from tests.web.people import PHONE


def row(person, table_id, region="Your tables"):
    return person.page.get_by_role("region", name=region).locator(f'[data-table="{table_id}"]')


def come_back(person):
    """As when the tab is shown again, which saves waiting for the lobby's next look."""
    person.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def new_table(person, game):
    person.open("#/").page.get_by_role("region", name=game).get_by_role("button", name="New table").click()


def test_your_tables_follow_what_happens_elsewhere(visitor, host):
    ann = visitor().join(host.table("cockroach", 3).route, "Ann").open("#/")
    token = ann.stored("facedown:player")["token"]
    played, removed = host.table("cockroach", 3, options={"losingCount": 2}), host.table("cosmic", 3)
    played.tokens["p1"] = host.call("JoinTable", token, table_id=played.id)["token"]
    host.call("JoinTable", token, table_id=removed.id)
    owned = host.call("CreateTable", token, game="cosmic", seats=4)["table"]["id"]
    expect(row(ann, played.id)).to_contain_text("2 free seats")
    expect(row(ann, owned)).to_contain_text("4 free seats")

    played.join("Bob")
    played.join("Cy")
    host.call("RemovePlayer", removed.owner, table_id=removed.id, seat="p1")
    host.call("CloseTable", token, table_id=owned)
    come_back(ann)
    expect(row(ann, played.id)).to_contain_text("Your turn · Ann, Bob and Cy")
    expect(row(ann, removed.id, "Your earlier tables")).to_contain_text("no seat there now")
    expect(row(ann, owned, "Your earlier tables")).to_contain_text("Closed without a result")

    played.play_out()
    come_back(ann)
    place = played.call("GetTable")["table"]["outcome"]["places"][0]["place"]
    expect(row(ann, played.id, "Your earlier tables")).to_contain_text(re.compile(f"You came {place}.. of 3"))
    row(ann, played.id, "Your earlier tables").get_by_role("link", name="Replay").click()
    expect(ann.page.locator(".verdict")).to_contain_text("Audit passed")


def test_seats_that_are_no_player_s_are_looked_up_too(visitor, host):
    closed, gone = host.table("cockroach", 3, ["Ann"]), "a" * 24
    ann = visitor().resume(closed, "p1").open("#/")
    expect(row(ann, closed.id)).to_contain_text("2 free seats")
    ann.store(f"facedown:table:{gone}", ann.stored(f"facedown:table:{closed.id}"))
    closed.close()
    come_back(ann)
    expect(row(ann, closed.id, "Your earlier tables")).to_contain_text("Closed")
    expect(row(ann, gone, "Your earlier tables")).to_contain_text("The host no longer has it")


def test_a_listed_game_can_be_watched_from_the_lobby_once_it_has_started(visitor, host):
    listed, unlisted = (host.table("cockroach", 3, ["Ann", "Bob"], listed=each) for each in (True, False))
    eve = visitor().open()
    expect(row(eve, listed.id, "Open tables")).to_contain_text("1 free seat")
    unlisted.join("Cy")
    listed.join("Cy")
    come_back(eve)
    expect(row(eve, listed.id, "Games to watch")).to_contain_text("Ann, Bob and Cy")
    assert eve.page.locator(f'[data-table="{unlisted.id}"]').count() == 0
    row(eve, listed.id, "Games to watch").get_by_role("link", name="Watch").click()
    expect(eve.dock).to_contain_text("You are watching")


def test_a_game_against_bots_waits_for_a_guest_who_is_then_offered_a_recovery_code(visitor, host, tmp_path):
    ann = visitor(viewport=PHONE).open()
    ann.page.get_by_role("button", name="Play against bots").first.click()
    table_id = ann.table_id()
    expect(ann.dock).to_contain_text("Your turn")
    ann.click("Menu")
    ann.click("Leave the table")
    expect(ann.dialog).to_contain_text("the game waits for you")
    ann.dialog.get_by_role("link", name="Step away").click()
    expect(row(ann, table_id)).to_contain_text("Your turn")

    ann.click("Not now")
    expect(ann.page.locator(".offer")).to_be_hidden()
    player = ann.stored("facedown:player")
    ann.store("facedown:player", player | {"notBefore": 0})
    come_back(ann)
    ann.click("Get a recovery code")
    code = ann.save("Save", tmp_path).read_text().split()[-1]
    assert host.call("PlayerService/SignIn", recovery_code=code)["player"]["id"] == player["id"]
    ann.click("Close")
    expect(ann.page.locator(".offer")).to_be_hidden()

    row(ann, table_id).get_by_role("link", name="Return").click()
    ann.offer("p2")
    ann.click("Menu")
    ann.click("Leave the table")
    ann.click("End the game")
    expect(row(ann, table_id, "Your earlier tables")).to_contain_text("Closed without a result")


def test_seats_are_kept_for_a_player_met_before_and_for_one_named_by_id(visitor, host):
    bob, cy = (host.call("PlayerService/CreatePlayer", name=name) for name in ("Bob", "Cy"))
    earlier = host.table("cockroach", 3)
    host.call("JoinTable", bob["token"], table_id=earlier.id)
    ann = visitor().join(earlier.route, "Ann").open("#/")
    expect(row(ann, earlier.id)).to_contain_text("Bob and Ann")
    expect(ann.page.locator(".offer")).to_be_hidden()  # no game has begun
    new_table(ann, "Cosmic Poker")
    ann.dialog.get_by_text("Keep seats for friends").click()
    ann.dialog.get_by_label("Bob").check()
    typed = ann.dialog.get_by_label("player id")
    for text, words in (("Cy", "not a name"), ("a" * 24, "no player"), (cy["player"]["id"], "")):
        typed.fill(text)
        typed.press("Enter")
        expect(ann.dialog).to_contain_text(words)
    expect(ann.dialog.get_by_label(re.compile("^Cy"))).to_be_checked()  # Bob's id may have "cy" in it

    seats = ann.dialog.get_by_role("combobox").first
    seats.select_option("2")
    ann.click("Open the table")
    expect(ann.page.get_by_role("alert")).to_contain_text("2 players, but the table has 1 free seat")
    seats.select_option("3")
    ann.click("Open the table")
    expect(ann.dock).to_contain_text(re.compile("Kept for Bob and Cy, for another (29|30)"))
    assert "kept" in host.post("JoinTable", table_id=ann.table_id(), name="Eve").json()["message"]
    assert host.call("JoinTable", cy["token"], table_id=ann.table_id())["seat"] == "p2"


def test_a_bad_value_in_a_folded_part_of_the_form_is_shown_and_explained(visitor):
    ann = visitor(viewport=PHONE)
    new_table(ann, "Cosmic Poker")
    more, hands = ann.dialog.get_by_text("More options"), ann.dialog.get_by_label(re.compile("^Hands"))
    more.click()
    for value, words in (("0", "greater than or equal to 1"), ("1.5", "valid value"), ("", "fill")):
        hands.fill(value)
        more.click()
        ann.click("Open the table")
        expect(ann.page.get_by_role("alert")).to_have_text(re.compile(f"Hands: .*{words}"))
        expect(hands).to_be_focused()
        expect(hands).to_be_in_viewport()
    assert not any(request.url.endswith("/CreateTable") for request in ann.requests)


def test_with_the_host_down_a_button_says_that_it_waits_and_then_goes_through(visitor):
    ann = visitor().open()
    play = ann.page.get_by_role("button", name="Play against bots").first
    expect(play).to_be_visible()
    ann.context.set_offline(True)
    come_back(ann)
    expect(ann.page.get_by_text("The host cannot be reached")).to_be_visible()
    play.click()
    expect(play).to_have_attribute("aria-busy", "true")
    expect(ann.page.get_by_text("Waiting for the host")).to_be_visible()
    ann.context.set_offline(False)
    expect(ann.dock).to_contain_text("Your turn")
    expect(ann.page.get_by_text("Waiting for the host")).to_be_hidden()

    ann.context.set_offline(True)
    ann.page.evaluate("location.hash = '#/player'")
    expect(ann.page.get_by_role("heading", name="Waiting for the host")).to_be_visible()
    ann.context.set_offline(False)
    expect(ann.page.get_by_role("heading", name="Devices")).to_be_visible()
