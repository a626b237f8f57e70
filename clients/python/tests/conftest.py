import json
import random
import subprocess
from pathlib import Path

import pytest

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
        self.process = None

    def start(self, *options):
        self.process, _ = start(
            "run", self.config, "--bootstrap", self.bootstrap, "--data-dir", self.folder, "--http-port", 0, *options
        )

    def stop(self):
        stop(self.process)

    def command(self, name, *args, **options):
        return command(name, self.config, "--bootstrap", self.bootstrap, *args, **options)

    def send(self, records):
        self.command("send", "-", input="\n".join(map(json.dumps, records)))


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
