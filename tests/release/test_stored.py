"""What the release stored opens whole today."""

import pickle
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
import redis

from tests.release.installs import TODAY
from tests.release.steps import Player, check_both_audits_pass, run, serving
from tests.support.processes import Processes, wait_until

CHECKPOINT = 1024  # the event at which the release stores its first
# Nobody can lose all chips, and with these powers a hand takes over 30 events on average, so the game ends
# some way past the checkpoint. With some others, it can end before it.
LONG_GAME = {"hands": 37, "chips": 10_000, "max_bet": 2, "powers": ["clone", "mind", "trader"]}


@dataclass
class Stored:
    """In the folder: the release's `data` and `backup.zip`, and the `player`'s tickets and receipts."""

    folder: Path
    admin_token: str
    archived: str
    in_play: str
    seen: dict


@pytest.fixture(scope="module")
def stored(release, tmp_path_factory):
    """An archived game and a long one in play, each with a dispute, and a table that waits for a player."""
    folder = tmp_path_factory.mktemp("stored")
    processes, player, data = Processes(folder), Player(release, folder / "player"), folder / "data"
    try:
        with (
            serving(processes, release, data, retention_seconds=0) as server,
            redis.Redis.from_url(release.call("player", "redis_url", data=data)) as store,
        ):
            archived = player.sit_down(server=server, game="cockroach", options={"losing_count": 3})
            player.play(table=archived, stints=[([server] * 2, 6)])
            player.dispute(server=server, table=archived)
            player.play_with_bots(server=server, table=archived)

            in_play = player.sit_down(server=server, game="cosmic", options=LONG_GAME)
            stop = CHECKPOINT + 10
            assert player.play(table=in_play, stints=[([server] * 2, stop)]) == [stop]
            player.dispute(server=server, table=in_play)
            player.wait_for_a_player(server=server, table=in_play)
            waiting = player.sit_down(server=server, game="cosmic", seats=4)

            wait_until(lambda: not store.keys(f"fd:*:log:{archived}"), "the archived log to leave Redis")
            [checkpoint] = store.keys(f"fd:*:checkpoint:{in_play}")
            assert store.get(checkpoint)[32:].startswith(pickle.PROTO)  # after its seal

            admin_token = (data / "admin-token").read_text().strip()
            seen = player.look(server=server, admin_token=admin_token)
            run(processes, release, "backup", folder / "backup.zip", "--data", data)
    finally:
        processes.end_all()
    assert (seen["lobby"], seen["live"]) == ([waiting], [waiting, in_play])
    reports = [each["report"] for key in seen if " " in key for each in seen[key]["disputes"]]
    assert [report["refusedMoves"][-1]["move"] for report in reports] == ["shuffle", "shuffle"]
    return Stored(folder, admin_token, archived, in_play, seen)


@pytest.fixture
def player(release, stored, tmp_path):
    return Player(release, shutil.copytree(stored.folder / "player", tmp_path / "player"))


def test_a_data_folder_opens_whole(stored, player, processes, tmp_path):
    data = shutil.copytree(stored.folder / "data", tmp_path / "data")
    check_whole_and_play_on(stored, player, processes, data)


def test_a_backup_opens_whole(stored, player, processes, tmp_path):
    run(processes, TODAY, "restore", stored.folder / "backup.zip", "--data", tmp_path / "data")
    check_whole_and_play_on(stored, player, processes, tmp_path / "data")


def test_the_release_restores_todays_backup_of_the_same_tables(release, stored, player, processes, tmp_path):
    data = shutil.copytree(stored.folder / "data", tmp_path / "data")
    run(processes, TODAY, "backup", tmp_path / "backup.zip", "--data", data)
    run(processes, release, "restore", tmp_path / "backup.zip", "--data", tmp_path / "restored")
    with serving(processes, release, tmp_path / "restored") as server:
        assert player.look(server=server, admin_token=stored.admin_token) == stored.seen


def check_whole_and_play_on(stored, player, processes, data):
    with serving(processes, TODAY, data) as server:
        assert player.look(server=server, admin_token=stored.admin_token) == stored.seen
        player.play(table=stored.in_play, stints=[([server] * 2, None)])
        archives = data / "archive"
        wait_until(lambda: any(archives.rglob(f"{stored.in_play}.jsonl.gz")), "the long game's archive")
    assert run(processes, TODAY, "audit", archives).endswith("2 passed.\n")
    check_both_audits_pass(processes, player, stored.archived, stored.in_play)
