"""The alert rules, the dashboard and the runbook, against promtool and a worker's real metrics."""

import asyncio
import json
import re
import subprocess

import yaml

from tests.deploy.local_compose import ROOT
from tests.support.api import outcome
from tests.support.health import get
from tests.support.tools import require

ALERTS = ROOT / "deploy/monitoring/alerts.yaml"
RULES = {rule["alert"]: rule for rule in yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]}
PANELS = json.loads((ROOT / "deploy/monitoring/dashboard.json").read_text())["panels"]
QUERIES = [
    target["expr"].replace("$__rate_interval", "1m") for panel in PANELS for target in panel["targets"]
]

# An hour of samples, one a minute.
ZERO, ONE, RISING, BLIP = "0x60", "1x60", "0+60x60", "0x59 1"


def fault(name):
    return f'facedown_fault{{fault="{name}"}}'


def histogram(name, is_slow):
    quick = ZERO if is_slow else RISING
    return {
        f'{name}_bucket{{le="{le}"}}': counts
        for le, counts in (("0.1", quick), ("5", RISING), ("+Inf", RISING))
    }


WELL = {
    "facedown_ready": ONE,
    **{fault(name): BLIP for name in ("redis", "redis_full", "archive")},
    fault("keys"): ZERO,
    'facedown_restarts_total{part="jobs"}': BLIP,
    'facedown_refusals_total{reason="STALE_PROMPT"}': RISING,
    "facedown_audit_backlog": "900-10x60",
    **{f"facedown_{name}_backlog": BLIP for name in ("archive", "erasure", "rotation")},
    **{f"facedown_{name}_total": "3x60" for name in ("keys_put_back", "rollbacks", "archive_damaged_reads")},
    "facedown_halted_tables": ZERO,
    "facedown_broken_plugins": ZERO,
    "facedown_rating_lag_seconds": "120x60",
    "facedown_audit_failures": ZERO,
    "facedown_webhook_failures": BLIP,
    **histogram("facedown_loop_lag_seconds", is_slow=False),
    **histogram("facedown_move_seconds", is_slow=False),
}
TROUBLES = [
    ("NoWorkerReady", {"facedown_ready": ZERO}),
    ("NoWorkerReady", {"facedown_ready": "1x30 stale"}),
    ("RedisUnusable", {fault("redis"): ONE}),
    ("RedisFull", {fault("redis_full"): ONE}),
    ("WebhooksFailing", {"facedown_webhook_failures": ONE}),
    ("KeysLost", {fault("keys"): ONE}),
    ("KeysLost", {"facedown_keys_put_back_total": BLIP}),
    ("RestartLoop", {'facedown_restarts_total{part="jobs"}': RISING}),
    ("LoopLagging", histogram("facedown_loop_lag_seconds", is_slow=True)),
    ("MovesSlow", histogram("facedown_move_seconds", is_slow=True)),
    ("InternalErrors", {'facedown_refusals_total{reason="INTERNAL"}': RISING}),
    ("HistoryLost", {"facedown_rollbacks_total": BLIP}),
    ("TableHalted", {"facedown_halted_tables": BLIP}),
    ("PluginBroken", {"facedown_broken_plugins": ONE}),
    ("AuditFailed", {"facedown_audit_failures": BLIP}),
    ("JobsBehind", {"facedown_audit_backlog": RISING}),
    ("ArchiveUnusable", {fault("archive"): ONE}),
    ("ArchiveUnusable", {"facedown_archive_backlog": ONE}),
    ("ArchiveDamaged", {"facedown_archive_damaged_reads_total": BLIP}),
    ("PlayerUpkeepStuck", {"facedown_erasure_backlog": ONE}),
    ("RatingsBehind", {"facedown_rating_lag_seconds": RISING}),
]


def promtool(folder, *command, content):
    (file := folder / "input.yaml").write_text(yaml.safe_dump(content))
    done = subprocess.run([require("promtool"), *command, file], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_each_trouble_fires_its_own_alert_and_a_healthy_hour_fires_none(tmp_path):
    def case(series, *alerts):
        firing = [{"labels": f'{{alertname="Facedown{alert}"}}', "value": 1} for alert in alerts]
        query = 'count by (alertname) (ALERTS{alertstate="firing"})'
        return {
            "interval": "1m",
            "input_series": [{"series": name, "values": values} for name, values in series.items()],
            "promql_expr_test": [{"expr": query, "eval_time": "60m", "exp_samples": firing}],
        }

    assert {f"Facedown{alert}" for alert, _ in TROUBLES} == set(RULES)
    cases = [case(WELL), *(case(WELL | series, alert) for alert, series in TROUBLES)]
    promtool(tmp_path, "test", "rules", content={"rule_files": [str(ALERTS)], "tests": cases})


def test_every_panel_s_query_parses(tmp_path):
    rules = [{"record": f"panel_{number}", "expr": query} for number, query in enumerate(QUERIES)]
    promtool(tmp_path, "check", "rules", content={"groups": [{"name": "panels", "rules": rules}]})


async def test_a_worker_serves_every_metric_and_fault_that_is_named(start_worker):
    api = await start_worker(metrics_port=0)
    await outcome(api.call("GetTable"))
    _, served = await asyncio.to_thread(get, api.worker.metrics_port, "/metrics")
    kinds = dict(re.findall(r"^# TYPE (\S+) (\S+)", served, re.M))
    names = {name + "_bucket" * (kind == "histogram") for name, kind in kinds.items()}
    used = " ".join([*QUERIES, *(rule["expr"] for rule in RULES.values())])
    assert set(re.findall(r"\b(?:facedown|process)_\w+", used)) <= names
    assert set(re.findall(r'fault="\w+"', used)) <= set(re.findall(r'fault="\w+"', served))


def test_the_runbook_has_every_alert():
    assert re.findall(r"^### (\w+)", (ROOT / "docs/runbook.md").read_text(), re.M) == list(RULES)
    assert all(rule["annotations"]["runbook"].endswith(f"#{name.lower()}") for name, rule in RULES.items())
