import json
import random
import subprocess
from pathlib import Path

import pytest
from confluent_kafka import Producer

import dewpoint

ROOT = Path(__file__).parents[3]
LAUNCHER = ROOT / "dewpoint"

CONFIG = """
name: {name}
nodes: {{item: {{features: 4}}, text: {{features: 40}}, tag: {{implicit: true}}, unused: {{}}}}
relations:
  describes: {{from: text, to: item}}
  tagged: {{from: tag, to: item, reverse: false}}
  resembles: {{from: item, to: item}}
target: {{type: item, classes: [red, green, blue]}}
condense: {{ratio: 0.2}}
partitions: 2
publish: {{interval: 0, members: true}}
"""


def command(*args, **options):
    done = subprocess.run([LAUNCHER, *map(str, args)], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def start(*args):
    """Returns the process once it has printed its first line, and that line."""
    process = subprocess.Popen([LAUNCHER, *map(str, args)], stdout=subprocess.PIPE, text=True)
    return process, process.stdout.readline()


def stop(process):
    process.terminate()
    process.communicate(timeout=60)


def events(seed, items):
    """An item's class is its number modulo 3, and shows in its neighbours."""
    rng = random.Random(seed)
    for number in items:
        item, kind = f"ítem {number}", number % 3
        words = {"indices": [kind, rng.randrange(3, 40)], "values": [1, 1]}
        yield {"kind": "node", "type": "item", "id": item, "features": [rng.gauss(0, 1) for _ in range(4)]}
        yield {"kind": "node", "type": "text", "id": number, "features": words}
        yield {"kind": "edge", "relation": "describes", "src": number, "dst": item}
        yield {"kind": "edge", "relation": "tagged", "src": rng.randrange(20), "dst": item}
        yield {"kind": "edge", "relation": "resembles", "src": f"ítem {rng.choice(items)}", "dst": item}
        split = rng.choice(["train", "train", "val"])
        yield {"kind": "label", "id": item, "label": ["red", "green", "blue"][kind], "split": split}


class Service:
    def __init__(self, name, folder, bootstrap):
        self.name, self.folder, self.bootstrap = name, folder, bootstrap
        self.config = folder / "config.yaml"
        self.config.write_text(CONFIG.format(name=name))
        self.process = self.url = None

    def start(self, *options):
        self.process, line = start(
            "run", self.config, "--bootstrap", self.bootstrap, "--data-dir", self.folder, "--http-port", 0, *options
        )
        self.url = line.split()[-1]

    def stop(self):
        stop(self.process)

    def command(self, name, *args, **options):
        return command(name, self.config, "--bootstrap", self.bootstrap, *args, **options)

    def send(self, records):
        self.command("send", "-", input="\n".join(map(json.dumps, records)))

    def produce(self, records):
        """As a user's own producer would. Returns the topic, the partition and the offset of the last."""
        producer, delivered = Producer({"bootstrap.servers": self.bootstrap}), []
        for record in records:
            value = record if isinstance(record, bytes) else json.dumps(record)
            producer.produce(
                f"{self.name}.events", value, partition=1, on_delivery=lambda _, one: delivered.append(one)
            )
        producer.flush()
        return delivered[-1].topic(), delivered[-1].partition(), delivered[-1].offset()


@pytest.fixture(scope="session")
def bootstrap(tmp_path_factory):
    process, line = start("broker", "--kafka-port", 0, "--data-dir", tmp_path_factory.mktemp("broker"))
    yield line.split()[-1]
    stop(process)


@pytest.fixture
def service(bootstrap, tmp_path):
    running = Service(tmp_path.name, tmp_path, bootstrap)
    running.start()
    yield running
    running.stop()


@pytest.fixture(scope="session")
def filled(bootstrap, tmp_path_factory):
    """A service with the items up to 600, which tests share. They add no labels, and remove what else they add."""
    running = Service("filled", tmp_path_factory.mktemp("filled"), bootstrap)
    running.start()
    try:
        with dewpoint.Client(running.url) as client:
            client.wait_for(*running.produce(events(0, range(600))))
        yield running
    finally:
        running.stop()


@pytest.fixture
def client(filled):
    with dewpoint.Client(filled.url) as connected:
        yield connected
