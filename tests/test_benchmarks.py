"""The benchmarks keep up with the product. Nothing is timed here."""

import json
import shlex
from importlib import import_module
from pathlib import Path

import pytest

from taxogen.cli import COMMANDS, main, make_parser
from taxogen.publish.export import FORMATS

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)


def test_every_command_and_export_has_a_case_that_parses():
    cases = import_module("cases")
    lines = {line for case in cases.CASES.values() for line in case.commands if "--help" not in line}
    commands = [shlex.split(line.replace("python {here}/serving.py", "taxogen")) for line in lines]
    ours = [words[1:] for words in commands if words[0] == "taxogen"]
    for words in ours:
        make_parser(words).parse_args(words)
    assert {words[0] for words in ours} == set(COMMANDS)
    assert set(cases.EXPORTS) == set(FORMATS)
    assert {name for _, names, _, _ in cases.TARGETS for name in names} <= {*cases.CASES, cases.BILLION}


def test_every_kind_of_file_is_read_whole(tmp_path, capsys):
    formats = import_module("formats")
    talk = formats.Talk(
        [(5 * at, 5 * at + 5, f"The ferry leaves the harbour at {at} today.") for at in range(60)]
    )
    for name, (extension, write) in formats.FILES.items():
        (folder := tmp_path / name).mkdir()
        content = write(talk)
        (folder / f"talk.{extension}").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        assert main(["read", str(folder), "--strict"]) == 0
        segments = map(json.loads, capsys.readouterr().out.splitlines())
        assert " ".join(segment["text"] for segment in segments) == talk.text, name
