"""The shape of the project: which package may import which, and what the wheel holds."""

import ast
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())

# Each may import only those of the rows above it.
LAYERS = [
    ["errors"],
    ["rule_files"],
    ["language", "syntax", "paths"],
    ["grounding", "formats"],
    ["inference", "evaluation"],
    ["learning"],
    ["models"],
    ["tasks"],
    ["inspection", "runs", "experiments", "api"],
    ["pages", "markov_logic"],
    ["commands", "__init__"],
    ["__main__"],
]
# These know nothing of language or biology.
CORE = {"errors", "rule_files", "language", "grounding", "inference", "learning"}


def imported_names(path):
    package = ("rolelogic", *path.relative_to(ROOT / "engine").parts[:-1])
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            module = node.module.split(".") if node.module else ()
            yield from ((*base, *module, alias.name) for alias in node.names)


@pytest.fixture(scope="module")
def imports():
    """Pairs of a file under engine/ and a dotted name that it imports, at any depth."""
    files = sorted((ROOT / "engine").rglob("*.py"))
    return [(f.relative_to(ROOT / "engine"), name) for f in files for name in imported_names(f)]


def importers(imports, *prefix):
    return {file.as_posix() for file, name in imports if name[: len(prefix)] == prefix}


@pytest.fixture(scope="module")
def between(imports):
    """The imports of one package by another, with the file that has each."""
    own = ((file.parts[0].removesuffix(".py"), name, file) for file, name in imports)
    return {(a, n[1], file) for a, n, file in own if n[0] == "rolelogic" and n[1] != a}


def test_every_package_imports_only_what_lies_beneath_it(imports, between):
    level = {name: k for k, layer in enumerate(LAYERS) for name in layer}
    assert {file.parts[0].removesuffix(".py") for file, _ in imports} == level.keys()
    assert {(file, b) for a, b, file in between if level[b] >= level[a]} == set()


def test_the_core_imports_only_the_core(between):
    assert {(file, b) for a, b, file in between if a in CORE and b not in CORE} == set()


def test_one_module_imports_prolog_and_one_the_solver(imports):
    assert importers(imports, "pyswip") == {"grounding/bridge.py"}
    assert importers(imports, "pulp") | importers(imports, "highspy") == {"inference/solver.py"}


def test_every_imported_library_is_a_dependency(imports):
    project = PROJECT["project"]
    required = [*project["dependencies"], *project["optional-dependencies"]["cluster"]]
    declared = {canonicalize_name(Requirement(r).name) for r in required}
    assert importers(imports, "distributed") == {"models/cluster.py"}
    providers = packages_distributions()
    libraries = {name[0] for _, name in imports} - sys.stdlib_module_names - {"rolelogic"}
    undeclared = {
        library
        for library in libraries
        if declared.isdisjoint(map(canonicalize_name, providers.get(library, ())))
    }
    assert undeclared == set()


def test_every_dependency_is_pinned_within_its_range():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    project = PROJECT["project"]
    for wanted in map(
        Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]
    ):
        own = [pin for pin in pins if pin.name == canonicalize_name(wanted.name)]
        assert own, f"{wanted.name} is not in constraints.txt"
        assert all(exact.version in wanted.specifier for pin in own for exact in pin.specifier)


def test_the_wheel_holds_every_source_and_data_file(tmp_path):
    folders = PROJECT["tool"]["setuptools"]["package-dir"]
    litter = shutil.ignore_patterns("__pycache__", ".*", "*~", "*.md")
    expected = set()
    for package, folder in folders.items():
        copy = shutil.copytree(ROOT / folder, tmp_path / folder, ignore=litter)
        files = (file.relative_to(copy) for file in copy.rglob("*") if file.is_file())
        expected |= {Path(*package.split("."), file).as_posix() for file in files}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    done = subprocess.run([sys.executable, "-c", build], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == expected
    assert {"rolelogic/py.typed", "rolelogic/rules/roles/weights.npz"} <= held
