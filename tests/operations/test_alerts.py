"""The shipped rules, put to Prometheus's own rule tester."""

import json
import re
import subprocess

import yaml

from tests.doors import Caller
from tests.live.site import CHECKOUT, system_program

RULES = CHECKOUT / "deploy/prometheus/alerts.yml"
READS, WRITES = (
    f'upthread_request_seconds_count{{kind="{kind}", status="%s"}}' for kind in ("read", "write")
)
BUCKET = 'upthread_request_seconds_bucket{kind="read", le="%s"}'
# For each alert, series that should leave it quiet and series that should fire it, as a start and a step.
CASES = {
    "MachineDown": {'up{job="upthread"}': ("1+0", "0+0")},
    "StoreDown": {'upthread_store_up{store="redis"}': ("1+0", "0+0")},
    "ReadsFailing": {READS % "2xx": ("0+1000", "0+1000"), READS % "5xx": ("0+1", "0+10")},
    "WritesFailing": {WRITES % "2xx": ("0+100", "0+100"), WRITES % "5xx": ("0+1", "0+5")},
    "SlowReads": {
        BUCKET % 0.5: ("0+95", "0+50"),
        BUCKET % 1: ("0+100", "0+100"),
        BUCKET % "+Inf": ("0+100", "0+100"),
    },
    "OutboxLagging": {'upthread_outbox_lag_seconds{consumer="inbox"}': ("60+0", "61+0")},
    "WorkersSilent": {'upthread_worker_silence_seconds{queue="fast"}': ("2+0", "0+60")},
    "TotalsLagging": {"upthread_waiting_deltas": ("5000+0", "60000+0")},
    "EventsParked": {'upthread_outbox_parked_events{consumer="mail"}': ("0+0", "1+0")},
    "ReplicaBypassed": {'upthread_replica_in_step{replica="replica-1"}': ("1+0", "0+0")},
    "DiskNearlyFull": {"upthread_disk_free_bytes": ("5000000000+0", "500000000+0")},
}


def test_each_alert_fires_when_it_should_and_only_then(everything, tmp_path):
    assert list(CASES) == [rule["alert"] for rule in yaml.safe_load(RULES.read_text())["groups"][0]["rules"]]
    tests = [
        {
            "interval": "1m",
            "input_series": [
                {"series": name, "values": f"{both[fires]}x15"} for name, both in series.items()
            ],
            "promql_expr_test": [
                {
                    "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
                    "eval_time": "14m",
                    "exp_samples": [{"labels": f'{{alertname="{alert}"}}', "value": 1}] * fires,
                }
            ],
        }
        for alert, series in CASES.items()
        for fires in (0, 1)
    ]
    (tmp_path / "tests.yml").write_text(json.dumps({"rule_files": [str(RULES)], "tests": tests}))
    command = [system_program("promtool"), "test", "rules", tmp_path / "tests.yml"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_rules_ask_only_for_metrics_that_the_site_has(db, settings):
    settings.METRICS_TOKEN = "sesame"
    offered = Caller().get("/metrics", headers={"Authorization": "Bearer sesame"}).text
    asked = {re.sub("_(count|bucket)$", "", name) for name in re.findall(r"upthread_\w+", RULES.read_text())}
    assert asked
    assert asked - set(re.findall(r"# TYPE (\w+)", offered)) == set()
