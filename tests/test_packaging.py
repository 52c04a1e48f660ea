"""What a user installs: the wheel, the git URL, and the libraries that come with them."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import taxogen

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "fixtures" / "asr"
PIP = sys.executable, "-m", "pip", "-q"
COPYLEFT = re.compile(r"\bA?GPL|GNU (Affero )?General Public", re.IGNORECASE)


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(params=["wheel", "git"])
def package(request, tmp_path):
    """What to give `pip install`."""
    if request.param == "wheel":
        subprocess.run([*PIP, "wheel", "--no-deps", "-w", tmp_path, ROOT], check=True)
        return next(tmp_path.glob("taxogen-*.whl"))
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("needs git, and a clone")
    # A repository of the files as they are now, committed or not.
    subprocess.run(["git", "init", "-q", "--bare", tmp_path / "copy"], check=True)
    git = "git", "--git-dir", tmp_path / "copy", "--work-tree", ROOT
    subprocess.run([*git, "add", "."], check=True, cwd=ROOT)
    author = "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"
    subprocess.run([*git, *author, "commit", "-qm", "Copy"], check=True, cwd=ROOT)
    return f"git+{(tmp_path / 'copy').as_uri()}"


def test_an_installed_copy_builds_the_sample(package, tmp_path):
    target = tmp_path / "installed"
    subprocess.run([*PIP, "install", "--no-deps", "--no-compile", "--target", target, package], check=True)
    for folder in ["configs", "templates"]:
        assert files(target / "taxogen" / folder) == files(ROOT / folder)

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(target)}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    assert run("-c", "from taxogen.runtime import resources; print(resources.TEMPLATES)").startswith(
        str(target)
    )
    assert "index.html" in run(target / "bin" / "taxogen", "build", SAMPLE, "-o", "site")
    assert taxogen.load(tmp_path / "site") == taxogen.build(SAMPLE, tmp_path / "expected")


def required(name, extras=()):
    needs = map(Requirement, metadata.requires(name) or [])
    return [n for n in needs if not n.marker or any(n.marker.evaluate({"extra": e}) for e in ["", *extras])]


def installed_with(name, extras=()):
    found, pending = set(), required(name, extras)
    while pending:
        need = pending.pop()
        if (entry := (canonicalize_name(need.name), frozenset(need.extras))) not in found:
            found.add(entry)
            pending += required(*entry)
    return {name for name, _ in found}


def declared(name):
    needs = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    return next(need for need in needs if need.name == name)


@pytest.mark.parametrize(
    ("name", "version"), [("tokenizers", "0.21.4"), ("tokenizers", "0.23.1"), ("huggingface-hub", "0.36.0")]
)
def test_the_versions_that_recognisers_need_are_allowed(name, version):
    assert version in declared(name).specifier


@pytest.mark.parametrize(
    ("platform", "machine", "python", "has_wheel"),
    [
        ("linux", "x86_64", "3.14", True),
        ("linux", "aarch64", "3.11", True),
        ("win32", "AMD64", "3.12", True),
        ("darwin", "arm64", "3.14", True),
        ("darwin", "x86_64", "3.13", True),
        ("darwin", "x86_64", "3.14", False),
        ("linux", "x86_64", "3.15", False),
        ("linux", "ppc64le", "3.12", False),
        ("freebsd14", "amd64", "3.11", False),
    ],
)
def test_onnxruntime_is_required_only_where_it_has_a_wheel(platform, machine, python, has_wheel):
    system = {"sys_platform": platform, "platform_machine": machine, "python_version": python}
    assert declared("onnxruntime").marker.evaluate(system) == has_wheel


def test_a_build_needs_no_onnxruntime(tmp_path):
    code = "import sys, taxogen; sys.modules['onnxruntime'] = None; taxogen.build(*sys.argv[1:])"
    subprocess.run([sys.executable, "-c", code, SAMPLE, tmp_path / "site"], check=True)
    assert (tmp_path / "site" / "index.html").exists()


def licence(name):
    about = metadata.metadata(name)
    classifiers = [text for text in about.get_all("Classifier", []) if text.startswith("License")]
    # The old field may hold whole licences, with those of bundled runtimes after the package's own.
    return about.get("License-Expression") or " ".join([*classifiers, about.get("License", "")[:200]]).strip()


def test_nothing_brings_torch_or_the_gpl():
    pytest.importorskip("distributed", reason="needs the `dask` extra")
    licences = {name: licence(name) for name in installed_with("taxogen", ["dask"])}
    assert {"llvmlite", "tornado"} < licences.keys() and "torch" not in licences
    assert {name: text for name, text in licences.items() if not text or COPYLEFT.search(text)} == {}


def test_the_declared_libraries_are_the_imported_ones():
    pytest.importorskip("distributed", reason="needs the `dask` extra")
    modules = set()
    for path in (ROOT / "taxogen").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module)
    outside = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - {"taxogen"}
    providers = metadata.packages_distributions()
    imported = {canonicalize_name(providers[module][0]) for module in outside}
    imported |= {"chardet", "wordfreq"}  # Beautiful Soup calls the first, and we read the other's data
    assert imported == {canonicalize_name(need.name) for need in required("taxogen", ["dask"])}
