"""The cases that speed.py times, and its targets.

A case is a command line, whose {names} are those of inputs.py. It runs in an empty folder. Where there are
several commands, those before the last are not timed.
"""

from typing import NamedTuple

from formats import FILES
from inputs import SIZES
from measuring import FIXTURES

EXPORTS = "skos", "csv", "subjects", "graphml", "chapters", "webvtt", "ohms"
OUT = "-o out --cache-dir cache"
BUILD = f"taxogen build {{archive}} {OUT}"
LABELS = "--labels {classes}/labels.tsv --cache-dir cache"
NAMER = "--namer {namer} --namer-model mock"
WORDS = "-o out --vectors words"  # where the case is not about the encoder, whose time would hide the rest
ONE_MORE = (
    "cp -R {smaller} copy",
    f"taxogen build copy {OUT}",
    "cp -R {archive}/. copy",
    f"taxogen build copy {OUT}",
)
VECTORS = (
    "import numpy; random = numpy.random.default_rng(0); "
    "rows = random.normal(size=(100, 128))[random.integers(100, size={rows})]; "
    "rows += random.normal(size=rows.shape)"
)


def python(code: str, program: str = "python") -> str:
    return f'{program} -c "{code}"'


def api(call: str) -> str:
    return python(f"import taxogen; taxogen.{call}")


# Each of these runs in both sizes.
SIZED: dict[str, str | tuple[str, ...]] = {
    "build/paper": f"{BUILD} --config paper",
    "build/no-subjects": f"{BUILD} --subjects none",
    "build/own-subjects": f"taxogen build {{catalogued}} {OUT} --subjects {{subjects}}",
    "build/own-terms": f"taxogen build {{labelled}} {OUT} --terms {{classes}}/terms.txt",
    "build/single": f"{BUILD} --linkage single",
    "build/complete": f"{BUILD} --linkage complete",
    "build/namer": f"{BUILD} {NAMER}",
    "build/withholding": f"{BUILD} --config {{withholding_toml}}",
    "build/one-worker": f"{BUILD} --workers 1",
    "build/about": f"{BUILD} --about {{here}}/../fixtures/README.md --url https://example.org --media none",
    "rebuild/same": (BUILD, BUILD),
    "rebuild/fresh": (BUILD, f"{BUILD} --fresh"),
    "rebuild/one-more": ONE_MORE,
    "rebuild/lift": (f"{BUILD} --config {{withholding_toml}}", f"{BUILD} --forget config --lift-all"),
    "terms": "taxogen terms {archive} --cache-dir cache",
    "read": "taxogen read {archive}",
    "read/details": "taxogen read {archive} --details",
    "read/notices": "taxogen read {archive} --notices",
    "read/withheld": "taxogen read {archive} --config {withholding_toml} --withheld",
    **{f"format/{name}": f"taxogen read {{speech}}/{name} --strict" for name in FILES},
    **{
        f"export/{name}": f"taxogen export {{site}} --format {name} -o out --base-url https://example.org"
        for name in EXPORTS
    },
    "serve": "python {here}/serving.py serve {site}",
    "edit": (BUILD, f"python {{here}}/serving.py edit {{archive}} {OUT} --no-open"),
    "edit/calls": ("cp -R {types} out", "python {here}/serving.py edit {calls_csv} -o out --no-open"),
    "compare/labels": f"taxogen compare {{labelled}} {LABELS} --html report.html",
    "compare/gold": "taxogen compare {labelled} --gold {classes}/gold.tsv --terms {classes}/terms.txt "
    "--cache-dir cache --json",
    "compare/calls": "taxogen compare {labelled_calls} --label-column label",
    "cluster": "taxogen cluster {calls_csv} -o out",  # the table has dates, so this shows change over time
    "cluster/assign": "taxogen cluster {later_csv} -o out --assign {types}/site",
    "cluster/turns": "taxogen cluster {turns_csv} -o out",
    "cluster/paper": "taxogen cluster {calls_csv} -o out --config paper",
    "cluster/words": f"taxogen cluster {{calls_csv}} {WORDS}",
    "cluster/count": f"taxogen cluster {{calls_csv}} {WORDS} --clusters 30 --min-size 10 --linkage complete",
    "cluster/threshold": f"taxogen cluster {{calls_csv}} {WORDS} --threshold 0.2",
    "cluster/namer": f"taxogen cluster {{calls_csv}} {WORDS} {NAMER}",
    "cluster/xlsx": f"taxogen cluster {{calls_xlsx}} {WORDS}",
    "cluster/jsonl": f"taxogen cluster {{calls_jsonl}} {WORDS}",
    "cluster/cells": f"taxogen cluster {{cells_csv}} {WORDS}",
    "cluster/folder": f"taxogen cluster {{transcripts}} {WORDS}",
    "api/build": api("build('{archive}', 'out', cache_dir='cache')"),
    "api/dask": python(
        "import distributed, taxogen; "
        "local = distributed.LocalCluster(host='127.0.0.1', dashboard_address=None, threads_per_worker=1); "
        "taxogen.build('{archive}', 'out', cache_dir='cache', scheduler=local.scheduler_address); "
        "local.close()"
    ),
    "api/key_terms": api("key_terms('{archive}', cache_dir='cache')"),
    "api/load": api("load('{site}')"),
    "api/export": api("export('{site}', 'skos', 'out')"),
    "api/compare": api("compare('{labelled}', labels='{classes}/labels.tsv', cache_dir='cache')"),
    "api/cluster": api("cluster('{calls_csv}')"),
    "api/linkage": python(f"{VECTORS}; import taxogen; taxogen.linkage(rows)"),
    "peer/fastcluster": python(
        f"{VECTORS}; import fastcluster; fastcluster.linkage(rows, 'average', 'cosine')", "{peers}"
    ),
    # These print tables of their own.
    "browser/editor": "python {here}/editing.py {archive}",
    "browser/calls-editor": "python {here}/editing.py {calls_csv}",
    "browser/search": "python {here}/site_search.py {site} --terms 6 --repeats 1",
}

# Below DATA. No speed work was tuned on the last four.
ARCHIVES = {
    "sample": FIXTURES / "asr",
    **{name: f"{name}/asr" for name in ("spoken-squad", "earnings21", "odsqa", "talkpython")},
    **{name: f"{name}/human" for name in ("changelog", "talks", "openstax")},
    **{name: f"{name}/asr" for name in ("oral-history", "world-news")},
}
GENERATED = {
    "words": "--words {long}",
    "fewer-words": "--words {shorter}",
    "recordings": "--recordings {many}",
}
COUNT, BERTOPIC = (
    "{peers} {here}/peers.py count {archive}",
    "{peers} {here}/peers.py topics {archive} out.json",
)


class Case(NamedTuple):
    commands: tuple[str, ...]
    size: str = "small"
    archive: str = ""  # of ARCHIVES, in place of the size's own


CASES = {
    "help": Case(("taxogen --help",)),
    "help/build": Case(("taxogen build --help",)),
    **{f"archive/{name}": Case((BUILD,), archive=name) for name in ARCHIVES},
    "archive/changelog/one-more": Case(ONE_MORE, archive="changelog"),
    "peer/count/talkpython": Case((COUNT,), archive="talkpython"),
    **{f"peer/bertopic/{name}": Case((BERTOPIC,), archive=name) for name in ("earnings21", "spoken-squad")},
    **{
        f"{name}/{size}": Case(commands if isinstance(commands, tuple) else (commands,), size)
        for size in SIZES
        for name, commands in SIZED.items()
    },
    **{
        f"generated/{name}": Case(
            (f"python {{here}}/generate.py archive {size}", f"taxogen build archive {OUT}")
        )
        for name, size in GENERATED.items()
    },
}

BILLION = "a billion words"  # no case: the line through generated/fewer-words and generated/words

# A figure of one case, or the ratio of two cases' figures; and its limit.
TARGETS = [
    ("seconds", ["help"], "<=", 0.2),
    ("seconds", ["archive/sample"], "<=", 1.5),
    ("seconds", ["peer/count/talkpython", "archive/talkpython"], ">=", 4),
    ("megabytes", ["archive/talkpython", "peer/count/talkpython"], "<=", 0.5),
    ("seconds", ["peer/bertopic/earnings21", "archive/earnings21"], ">=", 50),
    ("seconds", ["peer/bertopic/spoken-squad", "archive/spoken-squad"], ">=", 20),
    ("megabytes", ["archive/odsqa"], "<=", 450),
    ("megabytes", ["archive/changelog"], "<=", 1200),
    ("megabytes", ["generated/words"], "<=", 2000),
    ("megabytes", [BILLION], "<=", 4000),
    ("words a second", ["archive/changelog", "archive/talkpython"], ">=", 0.8),
    ("seconds", ["archive/changelog", "archive/changelog/one-more"], ">=", 5),
]
