"""The released client on today's host."""

from tests.release.installs import TODAY
from tests.release.steps import Player, check_both_audits_pass, serving

OPTIONS = {"cockroach": {"losing_count": 2}, "cosmic": {"hands": 2}}


def test_it_plays_both_games_and_both_audits_pass_them(release, processes, tmp_path):
    player, tables = Player(release, tmp_path / "player"), []
    with serving(processes, TODAY, tmp_path / "data") as server:
        for game, options in OPTIONS.items():
            tables.append(player.sit_down(server=server, game=game, options=options))
            player.play_with_bots(server=server, table=tables[-1])
    check_both_audits_pass(processes, player, *tables)
