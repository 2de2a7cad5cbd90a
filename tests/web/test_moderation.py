"""Muting, blocking and reporting in the page, and the admin's side of it."""

import json

import redis
from playwright.sync_api import expect

from facedown.webhooks.messages import id_for, new_message
from tests.support.api import ADMIN_TOKEN
from tests.web.people import PHONE
from tests.web.tours import Tour


def as_admin(visitor, **how):
    admin = visitor(**how).open("#/admin")
    admin.page.get_by_label("Admin token").fill(ADMIN_TOKEN)
    admin.click("Sign in")
    return admin


def in_row(scope, words, button):
    scope.get_by_role("listitem").filter(has_text=words).get_by_role(
        "button", name=button, exact=True
    ).first.click()


def test_a_rude_player_is_muted_reported_banned_and_deleted(visitor, host, tmp_path):
    table = host.table("cockroach", 3, ["Cy"])
    ann, bob = visitor(viewport=PHONE).join(table.route, "Ann"), visitor().join(table.route, "Bob")
    chat = ann.page.locator('[data-kind="chat"]')
    bob.say("<b>You stink</b>")
    table.call("Chat", "p1", text="Spam")
    expect(chat).to_have_count(2)
    ann.click("Menu")
    in_row(ann.dialog, "Cy", "Mute")
    expect(chat).to_have_text(["Bob: <b>You stink</b>"])
    in_row(ann.dialog, "Bob", "Block")
    expect(chat).to_have_count(0)
    in_row(ann.dialog, "Bob", "Report")
    ann.dialog.get_by_label("What happened?").fill("So rude")
    (tour := Tour(ann)).check("reporting", "Send the report")
    ann.click("Send the report")
    ann.is_told("The host has your report.")
    ann.page.reload()
    expect(chat).to_have_text(["Cy: Spam"])

    admin = as_admin(visitor, viewport=PHONE)
    admin.page.get_by_role("link", name="Moderation").click()
    reports = admin.page.get_by_role("region", name="Reports")
    in_row(reports, "So rude", "Manage")
    admin.dialog.get_by_label("Sanction").select_option("SANCTION_KIND_BAN")
    admin.dialog.get_by_label("Reason").fill("Insults")
    (admin_tour := Tour(admin)).check("sanctions", "Impose it")
    admin.click("Impose it")
    expect(admin.page.get_by_role("region", name="In force")).to_contain_text("Bob is banned until")
    assert admin.fits_the_screen()
    expect(bob.page.get_by_text("The host has banned you until")).to_be_visible()
    expect(bob.open("#/player").page.get_by_role("heading", name="You are banned")).to_be_visible()
    in_row(reports, "So rude", "Read")
    expect(admin.dialog).to_contain_text("<b>You stink</b>")
    admin_tour.check("a report", "Close the report")
    admin.click("Close the report")
    expect(reports).to_contain_text("No report is open.")
    admin_tour.check("sanctions in force", "Bob is banned until")
    assert tour.findings + admin_tour.findings == []

    in_row(admin.page.get_by_role("region", name="In force"), "Bob", "Manage")
    admin.click("Lift")
    expect(admin.page.get_by_role("region", name="Log")).to_contain_text("Bob is no longer banned.")
    bob.open(table.route)
    expect(bob.page.locator(".seat.mine")).to_have_attribute("data-seat", "p3")
    in_row(ann.open("#/player").page.get_by_role("region", name="Muted and blocked"), "Bob", "Unblock")
    expect(ann.page.get_by_role("main").filter(has_not_text="Muted and blocked")).to_contain_text("Your data")

    admin.page.get_by_label("A name or an id").fill("BOB")
    admin.click("Find")
    players = admin.page.get_by_role("region", name="Players")
    expect(players.get_by_role("listitem")).to_have_count(1)
    in_row(players, "Bob", "Manage")
    lines = map(json.loads, admin.save("Export their data", tmp_path).read_text().splitlines())
    assert [line["text"] for line in lines if line.get("kind") == "chat"] == ["<b>You stink</b>"]
    admin.confirm_twice("Delete this player")
    expect(players).to_contain_text("No player has such a name.")


def test_the_admin_sends_a_failed_webhook_again(visitor, host, shared_redis):
    changes = {"attempts": 10, "error": "HTTP 500", "is_given_up": True}
    message = new_message("audit.failed", "a table", 1, {}).model_copy(update=changes)
    with redis.Redis.from_url(shared_redis) as store:  # as jobs that have since stopped would leave it
        key = f"fd:{{host}}:webhook:{id_for('league')}"
        store.sadd("fd:{host}:webhook-receivers", id_for("league"))
        state = {"name": "league", "origin": "http://127.0.0.1:1", "events": "", "since": 1, "served": 1}
        store.hset(f"{key}:state", mapping=state)
        store.hset(f"{key}:messages", message.id, message.model_dump_json())
        for index in "failed", "given-up":
            store.zadd(f"{key}:{index}", {message.id: 1})
    admin = as_admin(visitor, viewport=PHONE)
    webhooks = admin.page.get_by_role("region", name="Webhooks")
    expect(webhooks).to_contain_text("0 waiting, 1 failed, 1 given up. No jobs serve it.")
    assert admin.fits_the_screen()
    admin.click("Failures")
    in_row(admin.dialog, "audit.failed: HTTP 500", "Send again")
    admin.is_told("1 message will be sent again.")
    admin.page.reload()
    expect(webhooks).to_contain_text("1 waiting, 1 failed, 0 given up.")
