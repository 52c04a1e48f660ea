"""The owner's edits. Ids are looked up in a first build, so nothing here depends on its names or shape."""

import re

import pytest

import taxogen
from taxogen.clustering.tree import Node
from taxogen.config.settings import load_settings
from taxogen.errors import ConfigError
from taxogen.taxonomy.edits import Unedited, apply_edits


def by_id(taxonomy):
    return {category.id: category for category in taxonomy.root.walk()}


def below(category, kind="terms"):
    return [item for inner in category.walk() for item in getattr(inner, kind)]


def home(taxonomy, term):
    return next((category.id for category in taxonomy.root.walk() if term in category.terms), None)


def says(text, phrase):
    return bool(re.search(rf"\b{re.escape(phrase)}\b", text, re.IGNORECASE))


def naming_term(taxonomy, is_heading=False):
    """A category, and a term of its own that is in its name."""
    categories = [c for c in list(taxonomy.root.walk())[1:] if c.id.startswith("s-") == is_heading]
    pairs = (
        (c, term) for c in categories for term in (below(c) if is_heading else c.terms) if says(c.name, term)
    )
    terms = below(taxonomy.root)
    return next((c, t) for c, t in pairs if is_heading or sum(says(other, t) for other in terms) == 1)


@pytest.mark.parametrize(
    "options", [{}, {"fresh": True}, {"site": "empty"}], ids=["rebuild", "fresh", "empty folder"]
)
@pytest.mark.parametrize("grown", [False, True], ids=["same", "grown"])
def test_edits_outlive_the_site(owner, options, grown):
    if grown:
        owner.remove(["story-20", "story-40", "story-60"])
        owner.first = owner.build(fresh=True)
        owner.restore()
    renamed, merged, into, moved, parent, hidden = owner.first.root.children[:6]
    owner.edit(
        rename={renamed.id: "<b>My</b>  name"},
        merge={merged.id: into.id},
        move={moved.id: parent.id},
        hide={"categories": [hidden.id]},
    )
    taxonomy = owner.build(**options)
    now, site = by_id(taxonomy), options.get("site", "site")

    def share(old, new):
        return len(set(below(old)) & set(below(new))) / len(below(old))

    least = 0.5 if grown else 1
    assert now[renamed.id].name == "<b>My</b> name"
    assert min(share(renamed, now[renamed.id]), share(merged, now[into.id])) >= least
    assert now[moved.id] in now[parent.id].children
    assert share(hidden, taxonomy.root) <= 1 - least
    assert merged.id not in now and taxonomy.redirects[merged.id] == into.id
    assert sorted(below(taxonomy.root, "recordings")) == sorted(taxonomy.entries)
    assert len(taxonomy.entries) == 77
    files = owner.files(site)
    assert f"{into.id}.html".encode() in files[f"categories/{merged.id}.html"]
    assert hidden.id not in now and hidden.id not in taxonomy.redirects
    assert b"<b>My" not in files["index.html"]
    links = {id for c in now.values() for id in c.see_also}
    assert links | {c.category for entry in taxonomy.entries.values() for c in entry.chapters} <= now.keys()

    owner.build(site)
    assert owner.files(site) == files


def test_undoing_the_edits_restores_the_site(owner):
    before = owner.files()
    one, two, three, four = (category.id for category in owner.first.root.children[:4])
    owner.edit(rename={one: "X"}, merge={two: one}, move={three: one}, hide={"categories": [four]})
    owner.build()
    owner.edit()
    owner.build()
    after = owner.files()
    # A merged category may have needed another page, whose address now forwards.
    assert all(b"http-equiv" in after[name] for name in after.keys() - before.keys())
    assert {name for name in before if after[name] != before[name]} <= {"taxogen-manifest.json"}


def test_an_edit_follows_its_category_through_a_change_of_linkage(owner):
    category = owner.first.root.children[2]
    owner.edit(rename={f"categories/{category.id.upper()}.html": "Mine"})
    found = by_id(owner.build(linkage="complete", fresh=True))[category.id]
    assert found.name == "Mine"
    assert len(set(below(found)) & set(below(category))) > len(below(category)) / 2


@pytest.mark.parametrize("names", ["headings", "features"])
def test_hidden_terms_leave_names_features_and_search(owner, names):
    parent = next(c for c in owner.first.root.children if len(c.children) > 1)
    hidden = max(parent.children, key=lambda c: sum(says(parent.name, term) for term in below(c)))
    owner.edit(hide={"categories": [hidden.id]}, partition={"names": names})
    taxonomy = owner.build(fresh=True)
    visible = {term.lower() for term in below(taxonomy.root)}
    gone = [term for term in below(hidden) if not any(says(other, term) for other in visible)]
    shown = " | ".join(text for c in by_id(taxonomy).values() for text in [c.name, *c.features])
    index = b"".join(
        c for name, c in owner.files().items() if name.startswith(("search/terms", "search/cat"))
    )
    assert gone and not [term for term in gone if says(shown, term) or says(index.decode(), term)]
    assert all(moment.term.lower() in visible for moment in below(taxonomy.root, "moments"))
    assert set(below(hidden, "recordings")) <= set(by_id(taxonomy)[parent.id].recordings)
    assert owner.files_with(f"{hidden.id}.html") == [page := f"categories/{hidden.id}.html"]
    assert b"no longer in the directory" in owner.files()[page]


@pytest.mark.parametrize("fresh", [False, True])
def test_an_edit_whose_subject_is_gone_is_reported_and_not_applied(owner, caplog, fresh):
    sport = set(owner.desk("sport"))
    category = max(owner.first.root.children, key=lambda c: len(sport & set(below(c, "recordings"))))
    owner.remove(sport | set(below(category, "recordings")))
    other = next(c.id for c in owner.first.root.children if c is not category)
    owner.edit(rename={category.id: "Games", "nonsense": "Never"}, move={other: "nowhere"})
    taxonomy = owner.build(fresh=fresh)
    assert not {"Games", "Never"} & {c.name for c in taxonomy.root.walk()}
    assert category.id not in by_id(taxonomy)
    assert all(id in caplog.text for id in (category.id, "nonsense", "nowhere"))


@pytest.mark.parametrize("id", ["nonsense", "root"])
def test_a_hide_that_cannot_apply_stops_the_build(owner, id):
    owner.edit(hide={"categories": [id]})
    before = owner.files()
    with pytest.raises(ConfigError, match=r"\[hide\]"):
        owner.build()
    assert owner.files() == before


def test_add_and_block(owner, caplog):
    _, term = naming_term(owner.first)
    assert not home(owner.first, "sleeve")
    owner.edit(terms={"add": ["sleeve", "quokka"], "block": [term.upper(), "wombat"]})
    taxonomy = owner.build()
    assert home(taxonomy, "sleeve") and not home(taxonomy, term) and not home(taxonomy, "quokka")
    assert not any(says(text, term) for c in taxonomy.root.walk() for text in [c.name, *c.features])
    assert "quokka" in caplog.text and "wombat" in caplog.text
    files = owner.files()
    owner.build(cache_dir=owner.home / "cold")
    assert owner.files() == files


def test_a_heading_that_says_a_blocked_term_is_named_by_its_other_terms(owner):
    category, term = naming_term(owner.first, is_heading=True)
    owner.edit(terms={"block": [term]})
    name = by_id(owner.build())[category.id].name
    assert not says(name, term) and name != category.id
    files = owner.files()
    owner.build()
    assert owner.files() == files
    owner.edit()
    assert by_id(owner.build())[category.id].name == category.name


def test_a_respelled_term_keeps_its_home_its_moments_and_its_place_in_the_name(owner):
    category, term = naming_term(owner.first)
    owner.edit(terms={"respell": {f'"{term}"': "Xylo"}})
    now = by_id(owner.build())[category.id]
    assert "Xylo" in now.terms and term not in now.terms
    assert says(now.name, "Xylo") and not says(now.name, term)
    assert any(moment.term == "Xylo" for moment in now.moments)
    assert not any(says(c.name, term) for c in owner.build(fresh=True).root.walk())


def test_respelling_joins_two_terms(owner):
    one, other = (below(category)[0] for category in owner.first.root.children[:2])
    owner.edit(terms={"respell": {f'"{one}"': other}})
    taxonomy = owner.build()
    assert not home(taxonomy, one) and home(taxonomy, other) == home(owner.first, other)


def test_compare_ignores_sites_and_category_edits(owner):
    labels = {id: desk for desk in ("sport", "space", "health") for id in owner.desk(desk)}
    options = {"labels": labels, "workers": 1, "cache_dir": owner.home / "cache"}
    plain = taxogen.compare(owner.folder, **options)
    one, two, three = (category.id for category in owner.first.root.children[:3])
    owner.edit(merge={one: two}, hide={"categories": [three]}, rename={two: "Both"})
    owner.build("archive/site", linkage="average")
    owner.edit(merge={one: two}, hide={"categories": [three, "nonsense"]}, rename={two: "Both"})
    assert taxogen.compare(owner.folder, **options) == plain


def edit_nodes(root, nodes, edits):
    ids = {node: id for id, node in nodes.items()}
    tree = Unedited(root, {node: ids.get(node, "unnamed") for node in root.walk()}, dict)
    return apply_edits(tree, load_settings(flags=edits), {id: id for id in nodes}, nodes)


@pytest.mark.parametrize(
    ("edits", "expected", "refused"),
    [
        ({"move": {"a": "b", "b": "root"}}, "(3 (4) (1 (2) (0)))", False),
        ({"move": {"a": "b"}}, "((0 (1 (2))) 3 (4))", True),
        ({"move": {"root": "d"}}, "((0 (1 (2))) 3 (4))", True),
        ({"merge": {"a": "c"}}, "(3 (4) (0 2 (1)))", False),
        ({"merge": {"a": "d", "d": "a"}}, "(3 (0 4 (1 (2))))", False),
        ({"merge": {"c": "b", "b": "d"}}, "((0) 3 (1 2 4))", False),
        ({"merge": {"a": "root"}}, "(0 3 (4) (1 (2)))", False),
        ({"merge": {"root": "a"}}, "((0 (1 (2))) 3 (4))", True),
        ({"hide": {"categories": ["a", "b"]}, "move": {"c": "d"}}, "(3 (4 (2)))", False),
        ({"hide": {"categories": ["b"]}, "merge": {"d": "c"}}, "((0) 3 (4))", True),
        ({"rename": {"a": "One", "twin": "Two"}}, "((0 (1 (2))) 3 (4))", True),
    ],
)
def test_edits_that_bear_on_each_other(edits, expected, refused):
    c, d = Node([2]), Node([4])
    a = Node([0], [b := Node([1], [c])])
    root = Node([3], [a, d])
    targets = {"root": root, "a": a, "b": b, "c": c, "d": d, "twin": a}
    edited = edit_nodes(root, targets, edits)

    def shape(node):
        return frozenset([*node.items, *map(shape, node.children)])

    def parse(tokens):
        return frozenset(
            parse(tokens) if token == "(" else int(token) for token in iter(tokens.__next__, ")")
        )

    assert shape(root) == parse(iter(re.findall(r"\S", expected)[1:]))
    assert set(edited.heirs.values()) == set(root.walk())
    assert any("was not applied" in notice.text for notice in edited.notices) == refused


def test_a_category_that_is_left_empty_gives_way_to_its_parent():
    inner, other = Node([0]), Node([1])
    root = Node([], [outer := Node([], [inner]), other])
    edited = edit_nodes(root, {"i": inner, "o": other}, {"move": {"i": "o"}})
    assert root.children == [other] and edited.heirs[outer] is root
