"""ODT, RTF, HTML and PDF show only what their reader sees."""

import io
import runpy
import zipfile
from pathlib import Path

import pytest

from taxogen.cli import main

pdf = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/formats.py"))["pdf"]

SHOWN, CUT = "We met Edna at the quay.", "We met at the quay."
FORM = ["Real name: Edna Marsh", "Telephone: 01632 960001", "Signed: ________"]


@pytest.fixture
def text_of(said):
    return lambda content, name: " ".join(text for _, _, text in said(content, name))


def odt(body, properties=""):
    file = io.BytesIO()
    styles = f"""<document-styles><style name="Base" family="text"><text-properties {properties}/></style>
      </document-styles>"""
    content = f"""<document-content><style name="T1" family="text" parent-style-name="Base"/>
      <body><text>{body}</text></body></document-content>"""
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("content.xml", content)
        archive.writestr("styles.xml", styles)
    return file.getvalue()


def rtf(body):
    tables = r"{\fonttbl{\f0\fcharset0 Arial;}}{\colortbl;\red0\green0\blue0;\red255\green255\blue255;}"
    return r"{\rtf1\ansi\ansicpg1252" + tables + body + "}"


def lines(*texts):
    """In Courier of 10 points, each character is 6 wide. The first line begins at (100, 700)."""
    return "BT /F 10 Tf 14 TL 100 700 Td " + " T* ".join(f"({text}) Tj" for text in texts) + " ET"


@pytest.mark.parametrize(
    "properties, text",
    [
        ('display="none"', CUT),
        ('text-line-through-style="solid"', CUT),
        ('background-color="#000000"', CUT),
        ('color="#ffffff"', CUT),
        ('color="#ffffff" background-color="#000000"', SHOWN),
        ('text-line-through-style="none" background-color="transparent"', SHOWN),
    ],
)
def test_odt_styles(properties, text, text_of):
    body = '<p>We met<s/><span style-name="T1">Edna <span/></span>at the quay.</p>'
    assert text_of(odt(body, properties), "a.odt") == text


def test_odt_changes_comments_and_hidden_parts(text_of):
    body = """<tracked-changes><deletion><p>Edna.</p></deletion></tracked-changes><h>Harbour</h>
      <section display="none"><p>Edna.</p></section><p><hidden-paragraph/>Edna.</p>
      <p>We met <annotation><p>Edna</p></annotation><hidden-text>Edna</hidden-text>at the quay.</p>"""
    assert text_of(odt(body), "a.odt") == CUT


@pytest.mark.parametrize(
    "run, text",
    [
        (r"{\v Edna }", CUT),
        (r"\strike Edna \strike0 ", CUT),
        (r"\striked1 \u201?dna \plain ", CUT),
        (r"{\deleted {\b \'c9dna} }", CUT),
        (r"{\highlight1 Edna }", CUT),
        (r"{\cf2 Edna }", CUT),
        (r"{\*\annotation Edna}{\footnote Edna}", CUT),
        (r"{\cf2\chcbpat1 Edna }", SHOWN),
        (r"{\v\v0\cf1\highlight0 Edna }", SHOWN),
        (r'{\field{\*\fldinst HYPERLINK "https://example.org"}{\fldrslt Edna }}', SHOWN),
    ],
)
def test_rtf_runs(run, text, text_of):
    assert text_of(rtf(f"We met {run}at the quay."), "a.rtf") == text


def test_rtf_characters_and_tables(said):
    row = r"\trowd\cellx1\clcbpat1\cellx2\cellx3\pard\intbl {} \cell Edna\cell {}\cell\row"
    body = row.format("Ann:", r"Caf\'e9 \u-10179?\u-8704?.") + row.format("Bo:", "Yes.")
    assert said(rtf(body), "a.rtf") == [(None, "Ann", "Café 😀."), (None, "Bo", "Yes.")]


@pytest.mark.parametrize(
    "markup, text",
    [
        ("<del>Edna</del>", CUT),
        ("<span hidden>Edna</span>", CUT),
        ('<span style="DISPLAY: none"><b>Edna</b></span>', CUT),
        ('<span style="text-decoration:line-through">Edna</span>', CUT),
        ('<span style="background:black;mso-highlight:black">Edna</span>', CUT),
        ('<font color="#FFF">Edna</font>', CUT),
        ('<span class="cut">Edna</span>', CUT),
        ("<!-- Edna --><script>Edna</script>", CUT),
        ('<span class="wide">Ed<i>na</i></span>', SHOWN),
        ('<span style="color:white;background:navy">Edna</span>', SHOWN),
    ],
)
def test_html_runs(markup, text, text_of):
    style = "<style>b, p .cut { visibility: hidden } @media print { .wide { display: none } }</style>"
    assert text_of(f"<html>{style}<p>We met {markup}\nat the quay.</html>", "a.html") == text


@pytest.mark.parametrize(
    "turn",
    [
        "<cite>{name}:</cite><time>0:0{time}</time><p>{text}</p>",
        '<p><a name="ts_{time}000_9000_S0">{name}: {text}</a></p>',
        '<p><a name="ts_{time}000_9000_S0">{name}: <span>[00:00:0{time}]</span> {text}</a></p>',
        '<p data-start="{time}"><strong>{name}</strong>: {text}</p>',
        "<tr>\n<td><p>0:0{time}</p></td>\n<td>{name}</td>\n<td><p>{text}</p></td></tr>",
        '<dt>{name}</dt>\n<dd data-time="{time}">{text}</dd>',
        "<div><span>{name}</span><button>0:0{time}</button><button>Share</button><p>{text}</p></div>",
    ],
)
def test_html_turns(turn, read_all):
    turns = [(2, "Ann", "Low tide."), (6, "Bo", "Is it?")]
    body = "".join(turn.format(time=time, name=name, text=text) for time, name, text in turns)
    page = f"<!doctype html><title>Tides</title><nav>Home</nav>{body}<footer>All rights reserved.</footer>"
    recording = read_all({"a.html": page})[0]["a"]
    assert [(s.start, s.speaker, s.text) for s in recording.segments] == turns and recording.title == "Tides"


def test_a_page_that_hides_its_transcript_is_skipped(read_all):
    _, notices = read_all({"a.html": f"<p>Listen now.</p><div hidden><p>{SHOWN * 5}</p></div>"})
    assert [notice.skipped for notice in notices] == [True]


@pytest.mark.parametrize(
    "page, annotation, text",
    [
        (lines(SHOWN) + " 141 697 26 12 re f", "", CUT),
        (lines(SHOWN) + " 1 g 141 697 26 12 re f", "", CUT),
        (lines(SHOWN) + " 142 702.5 m 166 702.5 l S", "", CUT),
        (lines(SHOWN), "<</Subtype/Redact/Rect[141 697 167 709]>>", CUT),
        (lines(SHOWN), "<</Subtype/Square/F 4/IC[0 0 0]/Rect[140 696 168 710]>>", CUT),
        (lines("We met ) Tj 1 g (Edna ) Tj 0 g (at the quay."), "", CUT),
        (lines(SHOWN) + " 142 698.5 m 166 698.5 l S", "", SHOWN),
        ("1 1 0 rg 141 697 26 12 re f 0 g " + lines(SHOWN), "", SHOWN),
        ("0 0 600 800 re f 1 g " + lines(SHOWN), "", SHOWN),
    ],
)
def test_pdf_words(page, annotation, text, text_of):
    assert text_of(pdf(page, annotation=annotation), "a.pdf") == text


def test_pdf_pages_run_on_without_their_heads_and_numbers(said):
    start, rest = "We went down to the harbour every morning to see", "Uncle Cy come in."
    pages = [
        lines("Park 1", "Ann: Go on.", f"Bo: {start}", "- 1 -"),
        lines("Park 2", rest, "Ann: Yes.", "- 2 -"),
    ]
    assert [turn[1:] for turn in said(pdf(*pages), "a.pdf")] == [
        ("Ann", "Go on."),
        ("Bo", f"{start} {rest}"),
        ("Ann", "Yes."),
    ]


def test_a_pdf_that_cannot_be_read_is_skipped(read_all):
    picture = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
    files = {"cut.pdf": b"%PDF-1.4\n1 0", "part.pdf": pdf(lines(SHOWN), picture), "scan.pdf": pdf(picture)}
    recordings, notices = read_all(files)
    assert list(recordings) == ["part"] and all(notice.skipped for notice in notices)
    causes = ["damaged", "on 1 of its pages", "no text layer"]
    assert all(cause in notice.reason for cause, notice in zip(causes, notices, strict=True))


def test_forms_are_left_out_in_every_format(kept):
    paragraphs = "".join(f"<p>{line}</p>" for line in FORM)
    forms = {
        "a.odt": odt(paragraphs),
        "b.rtf": rtf(r"\par ".join(FORM)),
        "c.html": paragraphs,
        "d.pdf": pdf(lines(*FORM)),
    }
    ids, notices = kept(forms | {"talk.vtt": f"00:01 --> 00:04\n{SHOWN}"})
    assert ids == ["talk"] and notices.keys() == forms.keys()


@pytest.mark.parametrize("head, text", [("{}", CUT), ("<!-- {} -->", SHOWN)])
def test_a_page_read_alone_obeys_the_style_sheets_in_force(head, text, folder, capsys):
    link = head.format('<link rel="stylesheet" href="a_files/look.css">')
    page = f'<html>{link}<p>We met <span class="cut">Edna</span> at the quay.'
    main(["read", str(folder({"a.html": page, "a_files/look.css": ".cut { display: none }"}) / "a.html")])
    assert text in capsys.readouterr().out


@pytest.mark.parametrize(
    "link, text",
    [
        ('href="a%20files/look.css?v=2"', CUT),
        ("href='/talks/a files/look.css'", CUT),
        ('href="a files/look.css" media="print"', SHOWN),
        ('href="a files/other.css"', SHOWN),
        ('href="../../talks/a files/look.css"', SHOWN),
    ],
)
def test_a_linked_style_sheet_in_the_folder_is_obeyed(link, text, read_all):
    page = f'<html><link rel="stylesheet" {link}><p>We met <span class="cut">Edna</span> at the quay.'
    recordings, _ = read_all({"talks/a.html": page, "talks/a files/look.css": ".cut { display: none }"})
    assert [segment.text for segment in recordings["talks/a"].segments] == [text]
