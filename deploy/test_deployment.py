"""The dashboard, alerts, chart, Compose file and archive, against the real programs, all on loopback."""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import textwrap
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAUNCHER = ROOT / "dewpoint"
TOKEN = "secret"
EVERYTHING = [
    "--set=monitoring.serviceMonitor=true,monitoring.rules=true,monitoring.dashboard=true,monitoring.labels.a=b",
    "--set=tokenSecret=token,kafka.settingsSecret=kafka,kafka.tlsSecret=tls,replicas=3,kafka.standbyReplicas=1",
    f"--set-file=config={ROOT / 'topology/shop.yaml'}",
]


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"not on the PATH: {missing}")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=400, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def get(port, path):
    with urllib.request.urlopen(f"http://127.0.0.1:{port}{path}", timeout=10) as reply:
        return reply.read().decode()


def eventually(check, seconds=120):
    deadline = time.monotonic() + seconds
    while True:
        try:
            return check()
        except (AssertionError, OSError):
            if time.monotonic() > deadline:
                raise
            time.sleep(1)


@needs("promtool")
def test_every_alert_of_a_running_service_fires():
    run("promtool", "test", "rules", ROOT / "deploy/alerts_test.yml")


def check_outages(folder, rules, own, other):
    """`own` has the labels of the service's targets, and `other` those of a target that stays up beside them."""

    def up(labels, values):
        return {"series": "up{" + ",".join(f'{k}="{v}"' for k, v in labels.items()) + "}", "values": values}

    def case(instances, fires):
        alert = {
            "exp_labels": own | {"severity": "critical"},
            "exp_annotations": {"summary": f"No instance of the service {own['job']} answers."},
        }
        series = [up(own | {"instance": at}, values) for at, values in enumerate(instances)]
        return {
            "interval": "1m",
            "input_series": [*series, up(other, "1x20")],
            "alert_rule_test": [{"eval_time": "10m", "alertname": "DewpointDown", "exp_alerts": [alert] * fires}],
        }

    cases = [
        case(["1x5 0x15", "0x20"], fires=True),
        case(["1x5 stale"], fires=True),
        case([], fires=True),
        # Down and then gone is one outage.
        case(["1x5 0x3 stale"], fires=True),
        case(["1x20", "0x20"], fires=False),
        case(["1x8 0 0 1x9"], fires=False),
    ]
    (folder / "rules.yml").write_text(rules)
    (folder / "test.yml").write_text(json.dumps({"rule_files": ["rules.yml"], "tests": cases}))
    run("promtool", "test", "rules", folder / "test.yml")


@needs("promtool")
def test_an_outage_under_compose_fires_an_alert(tmp_path):
    scrapes = (ROOT / "deploy/prometheus.yml").read_text()
    jobs = {
        host: job for job, host in re.findall(r'job_name: (\S+)\s+static_configs:\s+- targets: \["(\w+):\d+"]', scrapes)
    }
    rules = (ROOT / "helm/files/alerts.yml").read_text()
    check_outages(tmp_path, rules, {"job": jobs["dewpoint"]}, {"job": jobs["trainer"]})


@needs("promtool", "helm")
def test_an_outage_of_one_release_of_the_chart_fires_an_alert(tmp_path):
    options = ["--namespace=live", "--set=monitoring.rules=true", "--show-only=templates/monitoring.yaml"]
    rules = textwrap.dedent(run("helm", "template", "shop", ROOT / "helm", *options).split("\nspec:\n")[1])
    own = {"job": "shop-dewpoint", "namespace": "live"}
    check_outages(tmp_path, rules, own, own | {"namespace": "staging"})


@needs("prometheus")
def test_every_query_of_the_dashboard_has_data_from_the_demo(tmp_path):
    demo, prometheus = free_port(), free_port()
    scrape = {"job_name": "dewpoint", "scrape_interval": "1s", "static_configs": [{"targets": [f"127.0.0.1:{demo}"]}]}
    (tmp_path / "prometheus.yml").write_text(json.dumps({"scrape_configs": [scrape]}))
    panels = json.loads((ROOT / "helm/files/dashboard.json").read_text())["panels"]

    def check():
        for target in (target for panel in panels for target in panel["targets"]):
            query = target["expr"].replace("$graph", "demo").replace("$__rate_interval", "20s")
            found = json.loads(get(prometheus, "/api/v1/query?" + urllib.parse.urlencode({"query": query})))
            assert any(series["value"][1] != "NaN" for series in found["data"]["result"]), query

    options = [f"--config.file={tmp_path}/prometheus.yml", f"--storage.tsdb.path={tmp_path}/data"]
    with (
        running(LAUNCHER, "demo", "--kafka-port", 0, "--http-port", demo),
        running("prometheus", f"--web.listen-address=127.0.0.1:{prometheus}", *options),
    ):
        eventually(check)


@needs("docker-compose")
def test_compose_is_valid_and_publishes_ports_on_loopback_only():
    services = json.loads(run("docker-compose", "config", "--format=json", cwd=ROOT))["services"].values()
    assert {port["host_ip"] for service in services for port in service.get("ports", [])} == {"127.0.0.1"}
    files = [volume["source"] for s in services for volume in s.get("volumes", []) if volume["type"] == "bind"]
    assert files and all(map(os.path.isfile, files))


@needs("docker-compose")
def test_under_compose_each_instance_has_its_own_address_and_all_have_one_token():
    environment = os.environ | {"DEWPOINT_HTTP_TOKEN": TOKEN}
    config = run("docker-compose", "--profile=second", "config", "--format=json", cwd=ROOT, env=environment)
    services = json.loads(config)["services"]

    def option(name, flag):
        return services[name]["command"][services[name]["command"].index(flag) + 1]

    addresses = {name: f"{name}:{option(name, '--http-port')}" for name in ("dewpoint", "second")}
    for name, address in addresses.items():
        assert services[name]["environment"]["DEWPOINT_KAFKA_APPLICATION_SERVER"] == address
        assert option(name, "--http-host") == "0.0.0.0"
    assert len({services[name]["volumes"][0]["source"] for name in addresses}) == 2
    assert option("trainer", "--url") == f"http://{addresses['dewpoint']}"
    assert {services[name]["environment"]["DEWPOINT_HTTP_TOKEN"] for name in (*addresses, "trainer")} == {TOKEN}


@needs("helm")
def test_the_chart_is_clean_and_refuses_bad_values():
    run("helm", "lint", "--strict", ROOT / "helm")
    run("helm", "lint", "--strict", ROOT / "helm", *EVERYTHING)
    with pytest.raises(AssertionError, match="replica"):
        run("helm", "template", ROOT / "helm", "--set=replica=2")


@pytest.fixture
def kubectl(tmp_path):
    client, peer, api = (f"127.0.0.1:{free_port()}" for _ in range(3))
    key, tokens = tmp_path / "key.pem", tmp_path / "tokens.csv"
    run("openssl", "genrsa", "-out", key)
    tokens.write_text("token,test,test,system:masters\n")
    server = {
        "etcd-servers": f"http://{client}",
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "endpoint-reconciler-type": "none",
        "secure-port": api.split(":")[1],
        "cert-dir": tmp_path,
        "token-auth-file": tokens,
        "service-account-issuer": "test",
        "service-account-key-file": key,
        "service-account-signing-key-file": key,
        "disable-admission-plugins": "ServiceAccount",
    }
    etcd = {
        "data-dir": tmp_path / "etcd",
        "listen-client-urls": f"http://{client}",
        "advertise-client-urls": f"http://{client}",
        "listen-peer-urls": f"http://{peer}",
    }

    def call(*args, input=None):
        access = [f"--server=https://{api}", f"--certificate-authority={tmp_path}/apiserver.crt", "--token=token"]
        return run("kubectl", *access, f"--cache-dir={tmp_path}", "--kubeconfig=/dev/null", *args, input=input)

    with (
        running("etcd", *(f"--{name}={value}" for name, value in etcd.items())),
        running("kube-apiserver", *(f"--{name}={value}" for name, value in server.items())),
    ):
        eventually(lambda: call("get", "--raw=/readyz"), 60)
        yield call


def define_monitoring(kubectl):
    """The Prometheus Operator's two kinds, by name only: their own schemas are not checked."""
    for kind in ("ServiceMonitor", "PrometheusRule"):
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        definition = {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": f"{kind.lower()}s.monitoring.coreos.com"},
            "spec": {
                "group": "monitoring.coreos.com",
                "scope": "Namespaced",
                "names": {"kind": kind, "plural": f"{kind.lower()}s"},
                "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
            },
        }
        kubectl("create", "-f-", input=json.dumps(definition))
    kubectl("wait", "--for=condition=established", "crd", "--all")


@needs("helm", "kubectl", "kube-apiserver", "etcd", "openssl")
def test_a_restricted_cluster_accepts_the_chart_and_its_pods_reach_each_other(kubectl, tmp_path):
    kafka = free_port()
    define_monitoring(kubectl)
    kubectl("label", "namespace", "default", "pod-security.kubernetes.io/enforce=restricted")
    rendered = run("helm", "template", "shop", ROOT / "helm", *EVERYTHING, f"--set=kafka.bootstrap=127.0.0.1:{kafka}")
    kubectl("create", "--validate=strict", "-f-", input=rendered)

    # The level is enforced on pods alone, and no controller runs here to make them.
    spec = json.loads(kubectl("get", "statefulset/shop-dewpoint", "-ojson"))["spec"]["template"]["spec"]
    spec["volumes"].append({"name": "state", "persistentVolumeClaim": {"claimName": "state"}})
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "shop-dewpoint-0"}, "spec": spec}
    with pytest.raises(AssertionError, match="restricted"):
        kubectl("create", "-f-", input=json.dumps(pod | {"spec": spec | {"securityContext": {}}}))
    kubectl("create", "-f-", input=json.dumps(pod))

    service = json.loads(kubectl("get", "service/shop-dewpoint", "-ojson"))["spec"]
    assert service["clusterIP"] == "None" and service["publishNotReadyAddresses"]

    container = spec["containers"][0]
    (tmp_path / "config.yaml").write_text(kubectl("get", "cm/shop-dewpoint", r"-ojsonpath={.data.config\.yaml}"))
    ports = {f"shop-dewpoint-{number}": free_port() for number in range(2)}
    with contextlib.ExitStack() as processes:
        processes.enter_context(running(LAUNCHER, "broker", "--kafka-port", kafka, "--data-dir", tmp_path / "broker"))
        eventually(lambda: socket.create_connection(("127.0.0.1", kafka)).close())
        for name, port in ports.items():
            processes.enter_context(running_pod(container, name, port, tmp_path))
        events = ROOT / "topology/shop.jsonl"
        run(LAUNCHER, "send", tmp_path / "config.yaml", events, f"--bootstrap=127.0.0.1:{kafka}")
        for port in ports.values():
            for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
                eventually(lambda port=port, probe=probe: get(port, container[probe]["httpGet"]["path"]))
            with pytest.raises(urllib.error.HTTPError, match="401"):
                get(port, "/")
            # There is one shard, so one of the two has to ask the other.
            eventually(lambda port=port: check_sample(port))


def running_pod(container, name, port, folder):
    """Runs the container's command and variables, with loopback in place of the pod's name in the cluster's DNS."""
    here = {"/opt/dewpoint": ROOT, "/etc/dewpoint/config": folder, "=/data": f"={folder}/{name}"}
    here |= {"0.0.0.0": "127.0.0.1", "=8080": f"={port}"}
    command = container["command"] + container["args"]
    for inside, outside in here.items():
        command = [word.replace(inside, str(outside)) for word in command]
    variables = {}
    for variable in container["env"]:
        value = variable.get("value") or (name if "fieldRef" in variable["valueFrom"] else TOKEN)
        variables[variable["name"]] = re.sub(r"\$\((\w+)\)", lambda earlier: variables[earlier[1]], value)
    assert variables["DEWPOINT_KAFKA_APPLICATION_SERVER"] == f"{name}.shop-dewpoint.default.svc:8080"
    variables["DEWPOINT_KAFKA_APPLICATION_SERVER"] = f"localhost:{port}"
    return running(*command, env=os.environ | variables)


def check_sample(port):
    body, headers = b'{"split": "train", "count": 1}', {"Authorization": f"Bearer {TOKEN}"}
    request = urllib.request.Request(f"http://127.0.0.1:{port}/sample", body, headers)
    with urllib.request.urlopen(request, timeout=10) as reply:
        header = json.loads(reply.read(int.from_bytes(reply.read(8), "little")))
    assert json.loads(header["__metadata__"]["dewpoint"])["seeds"] == 1


def test_the_archive_runs_outside_the_checkout(tmp_path):
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=shutil.ignore_patterns("target", ".git", "clients"))
    run("mvn", "-B", "-q", "-Dapp", "-Prelease", "package", cwd=source)
    run("tar", "-xzf", next(source.glob("target/*.tar.gz")), "--strip-components=1", cwd=tmp_path)
    shutil.rmtree(source)

    def dewpoint(*args):
        return run("./dewpoint", *args, cwd=tmp_path)

    assert dewpoint("--version").startswith("dewpoint 0.")
    assert "true ratio" in dewpoint("condense", "topology/shop.jsonl", "--config=topology/shop.yaml", "--out=out")
    assert "epoch" in dewpoint("demo", "--seconds=1", "--kafka-port=0", "--http-port=0")
    quiet = subprocess.run(["./dewpoint", "--version"], cwd=tmp_path, capture_output=True, text=True)
    assert quiet.stderr == ""
    assert "--caught-up" in dewpoint("completion")
