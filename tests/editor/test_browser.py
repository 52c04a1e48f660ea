"""Each edit, made in a real browser. It must outlast the editor, and hold in a build without it."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
MARKUP = "<img src=x onerror=alert(1)> \"&' {{ 7*7 }}"
DISPATCH = """(element, name) =>
    element.dispatchEvent(new DragEvent(name, {bubbles: true, dataTransfer: new DataTransfer()}))"""


class Screen:
    def __init__(self, page, editor):
        self.page, self.editor = page, editor

    def open(self, **view):
        self.page.goto("about:blank")
        self.page.goto(self.editor.address + "".join(f"#{kind}={id}" for kind, id in view.items()))
        expect(self.page.locator("[role=treeitem]:focus")).to_be_visible()

    def press(self, button, within=None, answer=None):
        area = (
            self.page.get_by_role("region", name=within, exact=True) if within else self.page.locator("body")
        )
        area.get_by_role("button", name=button, exact=True).first.click()
        if answer is not None:
            self.answer(answer)

    def answer(self, text):
        self.page.locator("dialog[open] input").fill(text)
        self.page.keyboard.press("Enter")

    def tick(self, section, *values):
        for value in values:
            self.page.locator(f'section[aria-label="{section}"] input[value="{value}"]').check()

    def row(self, id):
        return self.page.locator(f'[role=treeitem][data-id="{id}"] > div')

    def says(self, text):
        expect(self.page.locator("#toast")).to_contain_text(text)

    def select(self, first, last):
        """As a drag of the mouse would, from within one segment to within another."""
        self.page.evaluate(
            """([first, last]) => {
                const text = (at) => document.querySelector(`[data-at="${at}"]`).firstChild;
                getSelection().setBaseAndExtent(text(first), 2, text(last), 6);
            }""",
            [first, last],
        )

    def publish(self):
        self.press("Publish")
        expect(self.page.locator(".state")).to_contain_text("up to date", timeout=60_000)

    def lasting(self):
        """The taxonomy that a restarted editor shows, and that of a build from the command line."""
        self.page.goto("about:blank")
        self.editor.start()
        assert [notice for notice in self.editor.session.preview.notices if not notice.is_moot] == []
        return self.editor.session.preview.taxonomy, self.editor.rebuild()


@pytest.fixture
def screen(editor, page):
    return Screen(page, editor)


def by_name(taxonomy):
    return {category.name: category for category in taxonomy.root.walk()}


def terms(taxonomy):
    return {term for category in taxonomy.root.walk() for term in category.terms}


def test_rename_describe_and_create(screen, editor):
    category = editor.leaves[0]
    screen.open(category=category.id)
    screen.press("Rename", answer=MARKUP)
    expect(screen.page.locator("h1")).to_have_text(MARKUP)
    screen.press("Describe", answer="All about it.")
    screen.says("Described")
    screen.press("New category", answer="Empty as yet")
    screen.says("Created")
    for taxonomy in screen.lasting():
        now = by_name(taxonomy)[MARKUP]
        assert (now.id, now.description) == (category.id, "All about it.")
        assert [child.name for child in now.children] == ["Empty as yet"]


def test_move_merge_and_hide_by_keyboard_alone(screen, editor):
    moved, parent, merged, other, hidden = editor.leaves[:5]
    keys = screen.page.keyboard
    screen.open()
    for category, key, answer, done in [
        (moved, "m", parent.name, "Moved"),
        (merged, "g", other.name, "Merged"),
        (hidden, "h", None, "Hid"),
    ]:
        keys.press("/")
        expect(screen.page.get_by_role("searchbox")).to_be_focused()
        keys.type(category.id)
        keys.press("Enter")
        expect(screen.page.locator("#panel a:focus")).to_have_text(category.name)
        keys.press("Enter")
        expect(screen.page.locator("h1")).to_have_text(category.name)
        keys.press(key)
        if answer:
            screen.answer(answer)
        screen.says(done)
    for taxonomy in screen.lasting():
        now = by_name(taxonomy)
        assert [child.id for child in now[parent.name].children] == [moved.id]
        assert set(now[other.name].terms) == {*merged.terms, *other.terms}
        assert terms(taxonomy).isdisjoint(hidden.terms)


def test_the_arrow_keys_walk_the_tree(screen, editor):
    top = min(editor.first.root.children, key=lambda category: category.name.lower())
    screen.open()
    for key in "ArrowDown", "ArrowDown", "ArrowUp", "F2":
        screen.page.keyboard.press(key)
    screen.answer("Aardvarks")
    screen.says(f"Renamed “{top.name}”")
    expect(screen.page.locator("[role=treeitem]:focus")).to_have_attribute("data-id", top.id)


def test_dragging_a_category_and_a_term(screen, editor, browser):
    one, other = editor.first.root.children[:2]
    leaf = next(leaf for leaf in editor.leaves if leaf is not other)
    screen.open(category=leaf.id)
    for source, done in (
        (screen.page.locator("[data-drop=move_terms] li").first, "” to “"),
        (screen.row(one.id), "under"),
    ):
        if browser.browser_type.name == "chromium":
            source.drag_to(screen.row(other.id), source_position={"x": 40, "y": 10})
        else:  # Firefox's driver cannot drag
            for place, event in (
                (source, "dragstart"),
                (screen.row(other.id), "dragover"),
                (screen.row(other.id), "drop"),
            ):
                place.evaluate(
                    DISPATCH,
                    event,
                )
        screen.says(done)
    for taxonomy in screen.lasting():
        now = by_name(taxonomy)[other.name]
        assert one.id in [child.id for child in now.children] and leaf.terms[0] in now.terms


def test_several_categories_go_under_a_new_heading(screen, editor):
    chosen = [category.id for category in editor.first.root.children[:3]]
    screen.open()
    screen.tick("Categories", *chosen)
    screen.page.keyboard.press("m")
    screen.answer("Odds and ends")
    screen.says("under “Odds and ends”")
    for taxonomy in screen.lasting():
        assert sorted(child.id for child in by_name(taxonomy)["Odds and ends"].children) == sorted(chosen)


def test_split_as_suggested(screen, editor):
    category = editor.leaves[0]
    screen.open(category=category.id)
    screen.press("Split")
    ticked = screen.page.locator("[data-drop=move_terms] :checked").evaluate_all(
        "all => all.map(box => box.value)"
    )
    screen.press("Split off…", answer="Offshoot")
    screen.says("Split “Offshoot”")
    assert 0 < len(ticked) <= len(category.terms) / 2
    for taxonomy in screen.lasting():
        assert by_name(taxonomy)["Offshoot"].terms == ticked


def test_move_block_and_respell_terms(screen, editor):
    category, other = editor.leaves[:2]
    moved, blocked, wrong = category.terms[:3]
    screen.open(category=category.id)
    for term, button, answer in (
        (moved, "Move…", other.name),
        (blocked, "Block", None),
        (wrong, "Respell…", "Xylo"),
    ):
        screen.tick("Terms", term)
        screen.press(button, "Terms", answer)
        screen.says(f"“{term}”")
    for taxonomy in screen.lasting():
        now = {inner.id: inner.terms for inner in taxonomy.root.walk()}
        assert moved in now[other.id] and "Xylo" in now[category.id]
        assert terms(taxonomy).isdisjoint([blocked, wrong])


def test_refile_a_recording_and_edit_a_story(screen, editor):
    category, other = editor.leaves[:2]
    recording = next(id for id in category.recordings if id != "bulletin-01")
    screen.open(category=category.id)
    screen.tick("Recordings", recording)
    screen.press("Refile…", "Recordings", other.name)
    screen.says("Refiled")
    screen.open(recording="bulletin-01")
    start = editor.first.entries["bulletin-01"].chapters[1].segment + 1
    screen.press("Retitle", answer="The lead")
    screen.says("Retitled")
    screen.press("Refile story…", answer="Headlines")
    screen.says("Refiled “The lead”")
    screen.select(start, start)
    screen.press("Start story here")
    screen.says("Moved the start")
    for taxonomy in screen.lasting():
        first, second = taxonomy.entries["bulletin-01"].chapters[:2]
        assert recording in next(inner for inner in taxonomy.root.walk() if inner.id == other.id).recordings
        assert (first.title, first.category, second.segment) == (
            "The lead",
            by_name(taxonomy)["Headlines"].id,
            start,
        )
    assert editor.file.read_text().count("[[story]]") == 2


@pytest.mark.parametrize("recording", ["story-10", "keeper"], ids=["timed", "untimed"])
def test_withhold_a_selected_passage(screen, editor, recording):
    before = [segment.text for segment in editor.session.preview.segments(recording)]
    screen.open(recording=recording)
    screen.select(1, 2)
    screen.press("Withhold selection")
    expect(screen.page.get_by_role("alert")).to_contain_text("still in the published site")
    expect(screen.page.locator("#transcript [data-at]")).to_have_text([before[0], *before[3:]])
    screen.page.goto("about:blank")
    editor.start()
    screen.open()
    expect(screen.page.get_by_role("alert")).to_contain_text("still in the published site")
    editor.rebuild()
    expect(screen.page.get_by_role("alert")).to_have_count(0, timeout=60_000)
    page = editor.files()[f"recordings/{recording}.html"].decode()
    plain = [max(re.findall(r"[\w ]+", text), key=len).strip() for text in before]
    assert [words in page for words in plain[:4]] == [True, False, False, True]


def test_withhold_a_recording_and_publish(screen, editor):
    screen.open(recording="keeper")
    screen.press("Withhold recording")
    expect(screen.page.get_by_role("alert")).to_contain_text("still in the published site")
    screen.publish()
    expect(screen.page.get_by_role("alert")).to_have_count(0)
    assert not any(b"quillfeather" in content.lower() for content in editor.files().values())
    assert all("keeper" not in taxonomy.entries for taxonomy in screen.lasting())


def test_undoing_everything_gives_back_the_first_site(screen, editor):
    before, (one, two, three) = editor.files(), editor.leaves[:3]
    screen.open(category=one.id)
    screen.press("Rename", answer="Mine")
    screen.says("Renamed")
    screen.tick("Terms", one.terms[0])
    screen.press("Block", "Terms")
    screen.says("Blocked")
    screen.tick("Recordings", one.recordings[0])
    screen.press("Withhold", "Recordings")
    screen.says("Withheld")
    screen.press("Merge…", answer=two.name)
    screen.says("Merged")
    screen.open(category=three.id)
    screen.press("Hide")
    screen.says("Hid")
    screen.publish()
    assert editor.files() != before
    for undone in "Hid", "Merged", "Withheld", "Blocked", "Renamed":
        screen.page.keyboard.press("Control+z")
        screen.says(f"Undone: {undone}")
    screen.press("Redo")
    screen.says("Redone: Renamed")
    screen.press("Undo")
    screen.says("Undone")
    screen.publish()
    after = editor.files()
    # An address that was published meanwhile stays, as a redirect, and so the manifest lists it.
    assert all(b'http-equiv="refresh"' in after[name] for name in after.keys() - before.keys())
    assert {name for name in before if before[name] != after.get(name)} <= {"taxogen-manifest.json"}
    assert not editor.file.exists()


def test_a_change_made_by_hand_shows_and_a_stale_edit_can_be_removed(screen, editor):
    category = editor.leaves[0]
    screen.open(category=category.id)
    editor.file.write_text("[rename\n")
    expect(screen.page.get_by_role("alert")).to_contain_text("not valid TOML", timeout=15_000)
    editor.file.write_text(f'[rename]\n"{category.name}" = "By hand"\n"No such" = "Thing"\n')
    expect(screen.page.locator("h1")).to_have_text("By hand", timeout=15_000)
    screen.page.locator("#alerts").get_by_role("link", name="your edits").click()
    screen.page.locator("#panel li", has_text="No such").get_by_role("button").click()
    screen.says("Removed")
    assert editor.file.read_text() == f'[rename]\n"{category.name}" = "By hand"\n'


def test_the_list_to_review_shrinks_as_it_is_seen_to(screen):
    screen.open(review="")
    count = screen.page.locator("#panel li").count()
    screen.press("Rename", "Categories", "Seen to")
    expect(screen.page.locator("#panel li")).to_have_count(count - 1)


def test_every_kind_of_page_is_accessible(screen, editor):
    if not AXE.exists():
        pytest.skip("axe-core is absent: npm install --no-save --no-package-lock axe-core")
    editor.do("withhold", "keeper")
    for view in (
        {"category": editor.leaves[0].id},
        {"recording": "bulletin-01"},
        {"search": "rain"},
        {"edits": ""},
    ):
        screen.open(**view)
        screen.page.evaluate(AXE.read_text("utf-8"))
        found = screen.page.evaluate("axe.run({preload: false}).then(results => results.violations)")
        assert [(view, fault["id"], fault["nodes"][0]["html"]) for fault in found] == []
