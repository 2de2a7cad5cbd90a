"""The released client on today's host."""

import re

from tests.release.installs import TODAY
from tests.release.steps import Player, check_both_audits_pass, run, serving
from tests.support.scribe import uncalled_bet

OPTIONS = {"cockroach": {"losing_count": 2}, "cosmic": {"hands": 2}}
UNCALLED = ', "uncalled": 99'


def test_it_plays_both_games_and_both_audits_pass_them(release, processes, tmp_path):
    player, tables = Player(release, tmp_path / "player"), []
    with serving(processes, TODAY, tmp_path / "data") as server:
        for game, options in OPTIONS.items():
            tables.append(player.sit_down(server=server, game=game, options=options))
            player.play_with_bots(server=server, table=tables[-1])
    check_both_audits_pass(processes, player, *tables)


def test_both_audits_accept_either_telling_of_an_uncalled_bet(release, processes, tmp_path):
    today = uncalled_bet().receipt
    released, sentences = re.subn(
        r"p1 has its uncalled .*? in all", "p1 gets 101 from the pot (last seat)", today
    )
    assert sentences and UNCALLED in released
    record, receipt = tmp_path / "record.jsonl", tmp_path / "p1.receipt"
    record.write_text(uncalled_bet().record)
    for install, text in ((release, today), (TODAY, released.replace(UNCALLED, ""))):
        receipt.write_text(text)
        assert "receipt of p1 agrees" in run(processes, install, "audit", record, "--receipt", receipt)
