"""Reading the owner's subject list, in each format."""

import re

import openpyxl
import pytest
import rdflib

from taxogen.errors import InputError
from taxogen.subjects.sources import read_list

TREE = {("Transport", None), ("Railroads -- History", "Transport"), ("Cafés, Rural", None)}
TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
: a skos:ConceptScheme; skos:prefLabel "The list" .
:t a skos:Concept; skos:prefLabel "Verkehr"@de, "Transport"@en-GB; skos:narrower :r .
:r a skos:Concept; skos:prefLabel "Railroads -- History"; skos:altLabel "Trains"; skos:scopeNote "Steam" .
:c a skos:Concept; skos:prefLabel "Cafés, Rural"@en; skos:broader <http://example.org/elsewhere> .
:old a skos:Concept; skos:prefLabel "Old"@en; <http://www.w3.org/2002/07/owl#deprecated> true .
"""
FILES = {
    "spaces.txt": "Transport\n  Railroads -- History\n\nCafés, Rural\n",
    "tabs.txt": "# Ours\r\nSubjects\r\nTransport:\r\n\tRailroads -- History\r\nCafés, Rural",
    "bullets.txt": "•\tTransport\n\t•\tRailroads -- History\n•\tCafés, Rural\n",
    "numbers.txt": "1.\tTransport\n1.1 Railroads -- History\n2. Cafés, Rural\n",
    "cues.txt": "Transport | Travel: bus\n  Railroads -- History: train, rail\nCafés, Rural: tea\n",
    "headings.md": "# Our list\n## Transport\n- Railroads -- History\n## Cafés, Rural\n",
    "columns.csv": 'Our list\n\nBroader,Label\nTransport,Railroads -- History\n,Transport\n,"Cafés, Rural"\n',
    "comments.csv": "# Exported: today\n# By: us\n# Rows: 3\nsubject;parent\nTransport;\n"
    "Railroads -- History;Transport\nCafés, Rural;\n",
    "titled.txt": "Our list\n\nTerm\nTransport\n  Railroads -- History\nCafés, Rural\n",
    "bold.md": "- **Transport**\n  - _Railroads_ -- History\n- Cafés, Rural\n",
    "ids.csv": "ID;Subject;Parent\n1;Transport;\n2;Railroads -- History;1\n3;Cafés, Rural;\n",
    "no-header.tsv": "Railroads -- History\tTransport\nCafés, Rural\t\n",
    "levels.csv": 'Level 1,Level 2\nTransport,\n,Railroads -- History\n"Cafés, Rural",\n',
    "steps.csv": 'Transport,\n,Railroads -- History\n"Cafés, Rural",\n',
    "skos.ttl": TURTLE,
    "skos.rdf": rdflib.Graph().parse(data=TURTLE).serialize(format="xml"),
    "skos.nt": rdflib.Graph().parse(data=TURTLE).serialize(format="nt"),
}


@pytest.fixture
def read(tmp_path):
    def read(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_list(tmp_path / name, "en")

    return read


def tree(headings):
    assert all(heading.parent < number for number, heading in enumerate(headings))
    return {(h.names[0], headings[h.parent].names[0] if h.parent >= 0 else None) for h in headings}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_tree(read, name, encoding):
    assert tree(read(name, FILES[name], encoding)) == TREE


def test_a_workbook_gives_wordings_notes_and_identifiers(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Label", "Broader", "Other wordings", "Note", "Identifier"])
    book.active.append(["Railroads", None, "Trains; Railways", "Steam", 42])
    book.save(tmp_path / "list.xlsx")
    (heading,) = read_list(tmp_path / "list.xlsx", "en")
    assert (heading.names, heading.note, heading.identifier) == (
        ("Railroads", "Trains", "Railways"),
        "Steam",
        "42",
    )


def test_skos_gives_wordings_notes_and_identifiers(read):
    heading = read("skos.ttl", TURTLE)[-1]
    assert (heading.names[1:], heading.note, heading.identifier) == (
        ("Trains",),
        "Steam",
        "http://example.org/r",
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("annif.tsv", "<http://example.org/1>\tterm\t12.3\n<http://example.org/2>\tSchools, Rural\n"),
        (
            "annif.csv",
            'uri,label_fi,label_en\nhttp://example.org/1,x,term\nhttp://example.org/2,y,"Schools, Rural"',
        ),
    ],
)
def test_annifs_vocabularies(read, name, text):
    assert [(heading.identifier, heading.names[0]) for heading in read(name, text)] == [
        ("http://example.org/1", "term"),
        ("http://example.org/2", "Schools, Rural"),
    ]


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
@pytest.mark.parametrize(
    "labels",
    [
        ["Star Trek: Voyager", "#MeToo", "1968", "World War, 1939-1945", "C#", "3.5 inch disks"],
        ["Schools, Rural", "Art, Modern", "Cooking, French"],
        ["Name, Personal", "Horses", "Dogs"],
    ],
)
def test_labels_are_kept_as_typed(read, name, labels):
    assert [heading.names[0] for heading in read(name, "\n".join(labels))] == labels


def test_a_repeat_is_named_and_taken_once(read, caplog):
    assert tree(read("list.txt", "Farms\n  Barns\nMines\nfarms\n  Silos")) == {
        ("Farms", None),
        ("Barns", "Farms"),
        ("Silos", "Farms"),
        ("Mines", None),
    }
    assert "'Farms' (line 1, line 4)" in caplog.text


def test_a_label_under_two_parents_is_two_subjects(read, caplog):
    headings = read("list.txt", "Farms\n  History\nMines\n  History")
    assert len({heading.key for heading in headings}) == 4
    assert "line 2, line 4" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "label,broader\nA,\n\nB,C\nC,B", "loop: 'B' (row 4) is under 'C' (row 5) is under 'B'"),
        ("a.ttl", TURTLE + ":t skos:broader :r .", "'Transport' (<http://example.org/t>) is under"),
        ("a.ttl", TURTLE + ":t skos:broader ; ] .", "line 7"),
        ("a.rdf", '<?xml version="1.0"?>\n<a>\n</b>', "line 3"),
        ("a.rdf", '<?xml version="1.0"?>\n<a/>', "a.rdf"),
        ("a.csv", "label,id\nA,1\nB,1", "identifier 1 (row 2, row 3)"),
        ("a.csv", "label,id\nA,1\n,2", "row 3, has no label"),
        ("a.csv", "label,broader\nX,A\nX,B\nY,X", "row 4, is under 'X'"),
        ("a.txt", "A: b, c\n: d, e", "line 2, has no label"),
        ("a.txt", "\n# Nothing yet\n", "has 0 subjects"),
        ("a.txt", "".join(f"{' ' * n}A{n}\n" for n in range(50)), "line 41, is over 40 levels"),
        ("a.json", '{"a": 1}', "is not a subject list"),
    ],
    ids=range(12),
)
def test_a_fault_is_named_with_its_place(read, name, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(name, text)
