"""The sums behind the figures, on numbers whose answers are known."""

import pytest

from bench import rounds, soak, trials
from bench.lineup import GROUPS
from bench.rules import RULES
from bench.targets import TARGETS, Target
from facedown.load.latencies import Latencies


def latencies_of(*millis):
    latencies = Latencies()
    for each in millis:
        latencies.add(each / 1000)
    return latencies


def test_a_percentile_is_the_least_latency_that_covers_its_share():
    latencies = latencies_of(*range(100, 0, -1))
    assert [latencies.percentile(percent) for percent in (1, 7, 50, 99, 100)] == [1, 7, 50, 99, 100]


def test_repeated_latencies_each_count():
    latencies = latencies_of(*[2] * 98, 40, 900)
    assert len(latencies) == 100
    assert [latencies.percentile(percent) for percent in (50, 98, 99, 100)] == [2, 2, 40, 900]


def test_latencies_keep_three_digits():
    assert latencies_of(0.12345).percentile(50) == 0.123
    assert latencies_of(12345).percentile(50) == 12300


def test_no_latencies_have_no_percentile():
    assert Latencies().percentile(50) is None


def test_audits_count_over_the_whole_trial_and_not_over_its_window():
    used = {"server": 2.0, "redis": 0.5, "jobs": 0.01}
    assert trials.costs(used, 10_000, audits=1.0, audited_actions=20_000) == pytest.approx(
        {"server_us": 200, "redis_us": 50, "jobs_us": 50, "cpu_us": 300, "actions_per_cpu_s": 1e6 / 300}
    )


@pytest.mark.parametrize(
    ("bound", "limit", "met"),
    [("at least", 2, True), ("at least", 2.1, False), ("at most", 2, True), ("at most", 1.9, False)],
)
def test_a_target_is_judged_by_the_ratio_of_medians(bound, limit, met):
    results = {"ours": [{"x": 10}, {"x": 900}, {"x": 20}], "theirs": [{"x": 10}, {"x": 9}, {"x": 40}]}
    row = Target("a measure", "x", "ours", "theirs", bound, limit).judged(results)
    assert (row["ratio"], row["lowest"], row["highest"], row["met"]) == (2, 0.5, 100, met)


def test_rounds_alternate_and_give_medians():
    order, values = [], iter([1, 10, 30, 8, 3, 20])

    def trial(name):
        return lambda: order.append(name) or {"x": next(values)}

    results = rounds.alternate({"a": trial("a"), "b": trial("b")}, 3)
    assert "".join(order) == "abbaab"
    assert rounds.medians(results) == {"a": {"x": 3}, "b": {"x": 20}}


def test_each_target_compares_sides_that_took_turns_with_each_other():
    for target in TARGETS:
        assert any({target.ours, target.theirs} <= group.keys() for group in [*GROUPS, RULES]), target.measure


def test_memory_may_fill_up_at_first_but_not_keep_growing():
    assert soak.levelling([10, 60, 100, 100, 100, 100, 104, 106])["level"]
    assert not soak.levelling(range(100, 180, 10))["level"]
