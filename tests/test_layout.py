"""Data flows one way: no part of the package imports a later one, or another's private name."""

import ast
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "taxogen"
ORDER = """
    errors runtime.threads arrays files.outputs runtime files config
    language.scripts transcripts language corpus
    passages.noise passages.tfidf passages.svd stories passages
    terms search features clustering subjects filing naming taxonomy publish
    run rebuilding sampling pipeline evaluation utterances editor cli
"""


def imports():
    """Each module of the package, with each dotted name that it imports from the package."""
    for path in sorted(set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("__*__.py"))):
        module = ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "taxogen":
                for alias in node.names:
                    yield module, f"{node.module}.{alias.name}".removeprefix("taxogen.")


def place(name):
    places = [at for at, part in enumerate(ORDER.split()) if f"{name}.".startswith(f"{part}.")]
    assert places, f"{name} has no place in ORDER"
    return places[0]


def test_no_stage_imports_a_later_one():
    assert [(module, name) for module, name in imports() if place(name) > place(module)] == []


def test_private_names_stay_in_their_modules():
    assert [(module, name) for module, name in imports() if "._" in name] == []


def test_the_pipeline_itself_calls_each_stage_in_order():
    tree = ast.parse((PACKAGE / "pipeline.py").read_bytes())
    calls = sorted(
        (n.lineno, n.func.id) for n in ast.walk(tree) if isinstance(getattr(n, "func", 0), ast.Name)
    )
    stages = ["choose_terms", "search", "term_vectors", "linkage", "partition", "assemble"]
    assert list(dict.fromkeys(name for _, name in calls if name in stages)) == stages
