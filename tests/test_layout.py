"""Imports run one way, and `import xaikit` stays light."""

import ast
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from support import ROOT

BASE = {"core", "plots"}
METHOD = BASE | {"trees", "gradients", "nets", "datasets"}
MAY_IMPORT = {
    "plots": {"core"},
    "core": set(),
    "datasets": {"core"},
    "trees": {"core"},
    "gradients": BASE,
    "nets": BASE,
    "effects": METHOD,
    "surrogates": METHOD | {"counterfactuals"},
    "interactions": METHOD | {"effects"},
    "importance": METHOD | {"effects"},
    "shapley": METHOD,
    "images": METHOD | {"shapley", "surrogates"},
    "counterfactuals": METHOD,
    "prototypes": METHOD,
    "uncertainty": METHOD | {"effects", "importance"},
    "summaries": BASE | {"effects", "shapley", "surrogates"},
}
MAY_IMPORT["course"] = {*MAY_IMPORT, "xaikit"}
MAY_IMPORT["teacher"] = {*MAY_IMPORT, "xaikit"}
# It serves students and teachers. Installed scripts import it from here, so it cannot move.
COMMAND = ROOT / "xaikit" / "course" / "cli.py"
PACKAGES = sorted(path.parent.name for path in (ROOT / "xaikit").glob("*/__init__.py"))


def packages_imported(source, inside):
    """The packages of xaikit that a module of the package `inside` imports. "xaikit" is all."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), inside)
            names += [f"{module}.{alias.name}" for alias in node.names]
    parts = [[*name.split("."), ""][:2] for name in names]
    return {second if second in PACKAGES else top for top, second in parts if top == "xaikit"}


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("import xaikit.course.quiz as q, numpy", {"course"}),
        ("import xaikit as xk", {"xaikit"}),
        ("from xaikit import pdp, datasets", {"xaikit", "datasets"}),
        ("def late():\n    from ..effects.pdp import pdp", {"effects"}),
        ("import xaikit_other", set()),
    ],
)
def test_every_form_of_import_is_seen(source, found):
    assert packages_imported(source, "xaikit.core") == found


@pytest.mark.parametrize("package", PACKAGES)
def test_imports_run_one_way(package):
    assert package in MAY_IMPORT, "Say what the new package may import."
    for path in set((ROOT / "xaikit" / package).rglob("*.py")) - {COMMAND}:
        inside = ".".join(path.relative_to(ROOT).parent.parts)
        used = packages_imported(path.read_bytes(), inside)
        assert used <= MAY_IMPORT[package] | {package}, path.name


def test_importing_loads_nothing_heavy():
    code = "import sys, xaikit; print({'matplotlib', 'sklearn', 'IPython'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
