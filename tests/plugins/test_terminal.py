"""`facedown play` at a plug-in's table, with the game installed and without it."""

import asyncio

import pytest

from tests.cli.terminals import DEFAULTS


@pytest.mark.parametrize("is_installed", [True, False])
async def test_a_plug_in_is_played_to_its_end(liars_dice, api, processes, monkeypatch, is_installed):
    if not is_installed:
        monkeypatch.delenv("PYTHONPATH")
    line = "play liars-dice --seats 2 -o dice=2 -o wild-ones=false"
    ran = await asyncio.to_thread(
        processes.run, *line.split(), stdin="bid 1 1\n" + DEFAULTS, server=api.address
    )

    assert ran.returncode == 0, ran.stdout + ran.stderr
    for words in (
        "Cup ? ?",
        "Dice in play  4",
        "Claim that all the",
        "How many - Dice under",
        "p1 bids 1 of face 1",
    ):
        assert words in ran.stdout
    assert "place 1" in ran.stdout and "place 2" in ran.stdout
    assert ("The record passes" in ran.stdout) == is_installed
    assert ("'liars-dice', which is not installed here" in " ".join(ran.stdout.split())) != is_installed
