"""A short schedule on each kind of Redis, and proof that the checker can fail."""

import copy
import json
from random import Random

import pytest

from facedown.store.functions import LOAD
from tests.faults import checker, dispute_checker, faults
from tests.faults.stage import Stage

SCHEDULES = {
    "standalone": (
        faults.freeze_worker,
        faults.drop_replies,
        faults.drop_redis_replies,
        faults.fill_disk,
        faults.partition_worker_one_way,
        faults.slow_archive,
    ),
    "sentinel": (faults.kill_worker, faults.fail_over_frozen, faults.partition_sentinel_both_ways),
    "cluster": (faults.fail_over_unseen, faults.move_slot, faults.cut_connections, faults.fill_memory),
}


@pytest.mark.parametrize("kind", SCHEDULES)
async def test_no_promise_is_broken_by_a_short_schedule(kind, tmp_path):
    random = Random(kind)
    async with Stage.set(kind, tmp_path, seed=1, with_jobs=kind == "standalone") as stage:
        findings = await faults.inflict(stage, random.sample(SCHEDULES[kind], len(SCHEDULES[kind])), random)

        assert findings == []
        assert kind != "sentinel" or any(proxy.held for proxy in stage.redis.proxies)
        logs, streams, disputes = stage.logs(), stage.player_streams(), stage.disputes()
    assert {log[1].event["action"]["game"] for log in logs.values()} == {"cockroach", "cosmic"}
    for promise, tamper in TAMPERINGS.items():
        diaries, tampered = copy.deepcopy((stage.players.diaries, logs))
        table = next(table for table, seats in diaries.items() if not seats[0].signs)
        tamper(diaries[table][0], tampered[table])
        assert promise in dict(checker.check(diaries, tampered))
    for promise, (is_deleted, tamper) in PLAYER_TAMPERINGS.items():
        lives = copy.deepcopy(stage.players.lives)
        tamper(next(life for life in lives.values() if life.is_deleted == is_deleted))
        assert promise in dict(checker.check_players(lives, streams, logs))
    for promise, tamper in DISPUTE_TAMPERINGS.items():
        diaries, tampered = copy.deepcopy((stage.players.diaries, disputes))
        tamper(tampered, min(tampered.listed_as_ruled))
        found = [*dispute_checker.check_disputes(diaries, tampered), *dispute_checker.check_reports(tampered)]
        assert promise in dict(found)


def time_out(diary, log):
    seq = diary.acknowledged[0].seq
    log[seq] = log[seq]._replace(data=json.dumps(log[seq].event | {"cause": "clock"}).encode())


TAMPERINGS = {
    "gap": lambda diary, log: diary.shown.pop(3),
    "not in the log": lambda diary, log: diary.shown.append((2, "00" * 32)),
    "unacknowledged": lambda diary, log: diary.acknowledged.pop(),
    "unfinished": lambda diary, log: log.popitem(),
    "unsigned": lambda diary, log: setattr(diary, "signs", True),
    "broken chain": time_out,
    "timed out": time_out,
}
PLAYER_TAMPERINGS = {  # each with whether its player is a deleted one
    "player's events": (False, lambda life: life.events.pop()),
    "old token": (False, lambda life: life.events.extend(["signed_out"] * 2)),
    "not erased": (False, lambda life: setattr(life, "is_deleted", True)),
    "text lost": (True, lambda life: setattr(life, "is_deleted", False)),
}
DISPUTE_TAMPERINGS = {
    "dispute lost": lambda stored, dispute: stored.disputes.pop(dispute),
    "filed twice": lambda stored, dispute: stored.disputes.update(another=stored.disputes[dispute]),
    "rulings": lambda stored, dispute: stored.rulings[dispute].pop(),
    "not listed": lambda stored, dispute: stored.listed_as_ruled.remove(dispute),
    "no report": lambda stored, dispute: stored.reports.pop(dispute, None),
}

# A line of the append function, and what it becomes.
BREAKAGES = {
    "applied twice": ("if request ~= '' then redis.call('HSET', requests, request, seq) end", ""),
    "lost": ("if signature == ''", "if hash:sub(1, 1) == '0' then return APPENDED end if signature == ''"),
}


async def test_the_checker_catches_an_append_that_is_broken_on_purpose(tmp_path):
    random = Random(1)
    async with Stage.set("standalone", tmp_path, seed=1) as stage:
        for promise, (line, broken) in BREAKAGES.items():
            # Play goes on, so the reply that tells of a new table or player may be on its way.
            settled = {found for found, how in stage.findings() if "nobody was told" not in how}
            assert LOAD[-1].count(line) == 1 and promise not in settled

            stage.redis.servers[0](*LOAD[:-1], LOAD[-1].replace(line, broken))

            for _ in range(100):
                await faults.drop_replies(stage, random)
                if promise in dict(stage.findings()):
                    break
            assert promise in dict(stage.findings())
