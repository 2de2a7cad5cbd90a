"""Signing in at an OpenID Connect provider, which runs on loopback."""

import pytest
from playwright.sync_api import expect

from tests.support.processes import free_port
from tests.support.provider import Provider
from tests.web.hosts import Host, fetch


@pytest.fixture(scope="module")
def provider():
    with Provider() as serving:
        yield serving


@pytest.fixture(scope="module")
def host(hosting, shared_redis, provider):
    port = free_port()
    hosting.worker(shared_redis, http_port=port, oidc_origins="https://tokens.test/path", **provider.settings)
    return Host(port)


def press(person, name):
    person.page.get_by_role("button", name=name).click()


def test_a_host_without_guests_signs_people_in_and_returns_to_the_table(
    visitor, hosting, shared_redis, provider
):
    closed = Host(free_port())
    hosting.worker(shared_redis, http_port=closed.port, guests=False, **provider.settings)
    provider.subject, provider.claims = "ann", {"name": "Ann"}
    table, ann = closed.table("cockroach", 3), visitor(closed.url)
    ann.open(table.route).page.get_by_role("link", name="Sign in to take it").click()
    press(ann, "Sign in with")
    ann.click("Take a seat")
    expect(ann.page.locator(".seat.mine")).to_contain_text("Ann")
    assert ann.page.url == closed.url + table.route


def test_a_guest_is_linked_to_an_account_that_only_one_player_can_have(visitor, host, provider):
    provider.subject, provider.claims = "bob", {"name": "Robert"}
    table = host.table("cockroach", 3)
    bob, cy = visitor().join(table.route, "Bob"), visitor().join(table.route, "Cy")
    press(bob.open("#/player"), "Link to your account")
    bob.is_told("You are signed in as Bob.")
    expect(bob.page.get_by_text("Player since")).to_be_visible()
    expect(bob.page.get_by_role("textbox", name="Player id")).to_have_value(table.player("p1")["playerId"])
    assert bob.page.get_by_role("button", name="recovery code").count() == 0

    press(cy.open("#/player"), "Link to your account")
    expect(cy.dialog).to_contain_text("only its recovery code leads back")
    assert cy.stored("facedown:player")["id"] == table.player("p2")["playerId"]
    cy.click("Sign in as the account")
    cy.page.get_by_role("link", name="Return").click()
    expect(cy.page.locator(".seat.mine")).to_have_attribute("data-seat", "p1")


@pytest.mark.parametrize(
    ("mishap", "words"),
    [
        ({"denies": True}, "did not sign you in: access_denied"),
        ({"is_down": True}, "cannot be reached"),
        ({"claims": {"nonce": "another"}}, "belongs to another sign-in"),
        ({"claims": {"aud": "another"}}, "JWT"),
    ],
)
def test_a_sign_in_that_fails_says_why(visitor, provider, monkeypatch, mishap, words):
    for name, value in mishap.items():
        monkeypatch.setattr(provider, name, value)
    eve = visitor().open("#/player")
    press(eve, "Sign in with")
    expect(eve.page.get_by_role("alert")).to_contain_text(words)
    assert eve.stored("facedown:player") is None and "?" not in eve.page.url


def test_a_code_that_this_tab_did_not_ask_for_is_not_redeemed(visitor, provider):
    asked = len(provider.requests)
    eve = visitor().open("?code=planted&state=planted")
    expect(eve.page.get_by_role("alert")).to_contain_text("not begun in this tab")
    assert "/token" not in provider.requests[asked:]


def test_the_page_may_call_only_its_host_and_the_provider(host, provider):
    policy = fetch(host.url).headers["content-security-policy"].split("; ")
    assert f"connect-src 'self' {provider.issuer} https://tokens.test" in policy
