"""A rated table, a player's page and the leaderboard."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.hosts import Table
from tests.web.people import PHONE
from tests.web.tours import Tour


@pytest.fixture(scope="module", autouse=True)
def jobs_process(hosting, shared_redis):
    hosting.start("jobs", "--redis", shared_redis)


def test_a_rated_game_from_the_lobby_to_the_leaderboard_and_its_replay(visitor, host):
    ann = visitor().open()
    ann.page.get_by_label("Your name").fill("Ann")
    ann.page.get_by_role("region", name="Cockroach Poker").get_by_role("button", name="New table…").click()
    ann.dialog.get_by_label("Seats").select_option("3")
    ann.dialog.get_by_label("Bots", exact=False).first.select_option("1")
    ann.dialog.get_by_label("Rated").check()
    ann.dialog.get_by_label("List the table").check()
    ann.click("Open the table")
    table = Table(host, ann.table_id(), "", "cockroach")
    expect(ann.dock).to_contain_text("This table is rated.")
    expect(ann.page.get_by_role("button", name="Fill the free seats with bots")).to_have_count(0)
    for name in "<i>Bob</i>", "Cy":
        token = host.call("PlayerService/CreatePlayer", name=name)["token"]
        joined = host.call("JoinTable", token, table_id=table.id)
        table.tokens[joined["seat"]] = joined["token"]
    expect(ann.dock).to_contain_text("Your turn")

    stranger = visitor(viewport=PHONE).open()
    tour = Tour(stranger)
    public = stranger.page.get_by_role("region", name="Games to watch")
    expect(public.locator(f'[data-table="{table.id}"]')).to_contain_text("Rated")
    public.get_by_label("Which game").select_option(label="Cosmic Poker")
    expect(public).to_contain_text("No public game is in play.")

    table.tokens["p1"] = ann.ticket(table)["token"]
    for seat in "p3", "p2", "p1":
        table.call("LeaveTable", seat)
    news = ann.dock.get_by_role("status")
    expect(news).to_contain_text("Your rating after this game")
    best = host.call("ClubService/GetLeaderboard", game="cockroach")["entries"][0]
    rating, change = best["rating"], f"+{best['rating'] - 1000}"
    expect(news).to_contain_text(f"{rating} ({change})")

    stranger.page.get_by_role("link", name="Leaderboard").first.click()
    rows = stranger.page.get_by_role("table").locator("tbody tr")
    expect(rows).to_have_text([re.compile(f"^1Ann{rating}"), re.compile("^2<i>Bob</i>"), re.compile("^3Cy")])
    tour.check("leaderboard", "Latest games")
    assert stranger.fits_the_screen()
    rows.get_by_role("link", name="Ann").click()
    expect(stranger.page.get_by_role("img", name=f"From 1000 to {rating} in 1 game")).to_be_visible()
    expect(stranger.page.get_by_role("link", name="Replay")).to_have_count(0)
    tour.check("player", "Ratings")
    assert stranger.fits_the_screen()
    assert tour.findings == []

    news.get_by_role("link", name="Your games").click()
    games = ann.page.get_by_role("region", name="Games")
    expect(games).to_contain_text(change)
    games.get_by_role("link", name="Replay").click()
    expect(ann.page).to_have_title(re.compile("^Replay"))

    stranger.open("#/player/nobody")
    expect(stranger.page.get_by_role("alert")).to_have_text("There is no player with that id.")
