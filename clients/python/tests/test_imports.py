import ast
from graphlib import TopologicalSorter
from pathlib import Path

MODULES = {path.stem: path for path in (Path(__file__).parents[1] / "src/dewpoint").glob("*.py")}


def imported_by(source):
    """The package's modules that `source` imports anywhere: also in functions, and under TYPE_CHECKING."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = (["dewpoint"] if node.level else []) + (node.module.split(".") if node.module else [])
            names += [[*start, alias.name] for alias in node.names]
    return {rest[0] if rest and rest[0] in MODULES else "__init__" for top, *rest in names if top == "dewpoint"}


def test_hidden_imports_are_found():
    source = "def f():\n  from . import pyg\n  import dewpoint\nif TYPE_CHECKING:\n  from dewpoint.files import load"
    assert imported_by(source) == {"pyg", "__init__", "files"}


def test_no_modules_import_each_other_in_a_circle():
    imports = {name: imported_by(path.read_text()) for name, path in MODULES.items()}
    # A circle raises CycleError, which names it.
    assert set(TopologicalSorter(imports).static_order()) == set(MODULES)
