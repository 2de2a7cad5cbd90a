"""The Kubernetes manifests, as kustomize builds them, against the compose file that the other tests run."""

import re
import subprocess
import tomllib

import pytest
import yaml

from facedown.host.worker import DRAIN_SECONDS
from facedown.settings import Settings
from tests.deploy.local_compose import ROOT, compose_config
from tests.support.tools import require


@pytest.fixture
def built():
    """By kind and name, less the hash that kustomize adds to a ConfigMap's."""
    output = subprocess.check_output([require("kustomize"), "build", ROOT / "deploy"])
    return {
        (each["kind"], each["metadata"]["name"].split("-")[0]): each for each in yaml.safe_load_all(output)
    }


@pytest.fixture
def pods(built):
    return {
        name: each["spec"]["template"]
        for (_, name), each in built.items()
        if "template" in each.get("spec", {})
    }


@pytest.fixture
def services(tmp_path):
    return compose_config(tmp_path, {})["services"]


def test_pods_run_the_compose_files_commands_and_images(pods, services):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert set(pods) == set(services)
    for name, service in services.items():
        [container] = pods[name]["spec"]["containers"]
        assert container.get("command", []) + container.get("args", []) == service["command"]
        assert container["image"] == service.get("image", f"facedown:{version}")


def test_settings_exist_and_are_the_compose_files(built, services):
    environment = services["worker"]["environment"]
    assert {name.removeprefix("FACEDOWN_").lower() for name in environment} <= set(Settings.model_fields)
    assert built["ConfigMap", "settings"]["data"].items() <= environment.items()


def test_the_proxy_differs_from_composes_only_in_where_it_finds_the_workers(built):
    def directives(text):
        return re.sub(r"#.*|(?<=resolver )\S+", "", text).split()

    worker = built["Service", "worker"]
    assert worker["spec"]["clusterIP"] == "None"
    name = f"worker.{worker['metadata']['namespace']}.svc.cluster.local"
    expected = (ROOT / "deploy/nginx/compose.conf").read_text().replace("server worker:", f"server {name}:")
    assert directives(built["ConfigMap", "proxy"]["data"]["workers.conf"]) == directives(expected)


def test_services_and_budgets_select_their_pods(built, pods):
    for (kind, name), each in built.items():
        if kind == "Service":
            assert each["spec"]["selector"] == pods[name]["metadata"]["labels"]
            open_ports = {port["containerPort"] for port in pods[name]["spec"]["containers"][0]["ports"]}
            assert {port["port"] for port in each["spec"]["ports"]} == open_ports
        elif kind == "PodDisruptionBudget":
            assert each["spec"]["selector"]["matchLabels"] == pods[name]["metadata"]["labels"]


def test_a_worker_is_probed_on_its_port_and_has_time_to_drain(built, pods):
    pod = pods["worker"]["spec"]
    [worker] = pod["containers"]
    for probe, path in {"startup": "/livez", "readiness": "/readyz", "liveness": "/livez"}.items():
        assert worker[f"{probe}Probe"]["httpGet"] == {"path": path, "port": "http"}
    port = int(built["ConfigMap", "settings"]["data"]["FACEDOWN_HTTP_PORT"])
    assert {"name": "http", "containerPort": port} in worker["ports"]
    longest_drain = 4 * DRAIN_SECONDS  # its streams, two servers and its tasks, one after another
    assert (
        pod["terminationGracePeriodSeconds"]
        > worker["lifecycle"]["preStop"]["sleep"]["seconds"] + longest_drain
    )


def test_nothing_runs_as_root(pods):
    [user] = re.findall(r"^USER (\d+)$", (ROOT / "deploy/Dockerfile").read_text(), re.M)
    assert pods["worker"]["spec"]["securityContext"]["runAsUser"] == int(user) != 0
    assert all(pod["spec"]["securityContext"]["runAsNonRoot"] for pod in pods.values())


def test_every_part_may_open_a_file_for_each_of_the_proxy_s_connections(services):
    nginx = (ROOT / "deploy/nginx/nginx.conf").read_text()
    connections, files = (
        int(re.search(rf"^ *worker_{name} (\d+)", nginx, re.M)[1])
        for name in ("connections", "rlimit_nofile")
    )
    assert connections < files <= min(service["ulimits"]["nofile"] for service in services.values())
