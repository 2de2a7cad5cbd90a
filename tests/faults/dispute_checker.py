"""Compares the disputes and rulings that were acknowledged with those in Redis, as `checker` does moves."""

import json
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.faults.checker import read_logs


@dataclass
class Filed:
    """What a seat and the admin were told of one dispute."""

    id: str
    hand: int
    note: str
    rulings: list[tuple[bool, str]] = field(default_factory=list)  # whether each upheld it, and its note


class Stored(NamedTuple):
    """Each by the dispute's id."""

    disputes: dict
    reports: dict
    rulings: dict
    listed: set
    listed_as_ruled: set


def read_disputes(primaries):
    def read(pattern, command, *arguments):
        keys = ((primary, key) for primary in primaries for key in primary("KEYS", f"fd:*:{pattern}"))
        return [each.decode() for primary, key in keys for each in primary(command, key, *arguments)]

    def hashes(name):
        fields = read(f"{name}:*", "HGETALL")
        return dict(zip(fields[::2], map(json.loads, fields[1::2]), strict=True))

    rulings = {
        dispute: [(entry.event["action"]["upheld"], entry.event["action"]["note"]) for entry in log.values()]
        for dispute, log in read_logs(primaries, "ruling-log").items()
    }
    indexes = (set(read(name, "ZRANGE", 0, -1)) for name in ("disputes", "ruled"))
    return Stored(hashes("disputes"), hashes("reports"), rulings, *indexes)


def check_disputes(diaries, stored):
    told = {
        each.id: (diary, each) for seats in diaries.values() for diary in seats for each in diary.disputes
    }
    for dispute in (stored.disputes.keys() | stored.rulings.keys()) - told.keys():
        yield "filed twice", f"{dispute}: nobody was told of this dispute"
    for dispute, (diary, filed) in told.items():
        kept = stored.disputes.get(dispute, {})
        note = "" if diary.is_erased else filed.note
        if (kept.get("seat"), kept.get("hand"), kept.get("note")) != (diary.seat, filed.hand, note):
            yield "dispute lost", f"{dispute}: it is stored as {kept}, not as {filed}"
        if (rulings := stored.rulings.get(dispute, [])) != filed.rulings:
            yield "rulings", f"{dispute}: they are {rulings}, not {filed.rulings}"
        if dispute not in stored.listed or (dispute in stored.listed_as_ruled) != bool(filed.rulings):
            yield "not listed", f"{dispute}: the admin's lists lack it, or have it in the wrong state"


def check_reports(stored):
    """For when the tables have ended and the jobs are through."""
    for dispute in stored.disputes:
        report = stored.reports.get(dispute, {})
        if report.get("verdict", {}).get("status") != "VERDICT_STATUS_PASSED" or not report.get("story"):
            yield "no report", f"{dispute}: its report is missing, empty or still a draft"
