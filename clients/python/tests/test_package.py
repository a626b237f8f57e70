import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CLIENT = Path(__file__).parents[1]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installs_outside_the_checkout_and_imports_without_torch(source, tmp_path):
    def run(*args):
        return subprocess.run(args, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True).stdout

    copy = shutil.copytree(CLIENT, tmp_path / "repository/clients/python", ignore=shutil.ignore_patterns(".*"))
    if source == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", copy)
        wanted = next((tmp_path / "dist").glob("*.whl"))
    else:
        for step in (["init", "-q"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "."]):
            run("git", "-C", "repository", *step)
        wanted = f"git+{(tmp_path / 'repository').as_uri()}#subdirectory=clients/python"
    run(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "-t", "site", wanted)

    script = "import sys; sys.path.insert(0, 'site'); import dewpoint; print(dewpoint.__file__, 'torch' in sys.modules)"
    assert run(sys.executable, "-c", script).strip().endswith("site/dewpoint/__init__.py False")
    assert (tmp_path / "site/dewpoint/py.typed").exists()
