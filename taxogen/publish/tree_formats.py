"""A taxonomy as SKOS, CSV or GraphML. In each function, `base` is the site's address, or empty."""

import io
import re

from taxogen.files.tables import encode_csv
from taxogen.publish.addresses import category_page, recording_page, slug
from taxogen.publish.chapters import NOT_IN_XML
from taxogen.publish.pages.tree_view import Outline

_IRI = re.compile(r"(?:https?://|urn:|ark:|info:)[^\x00-\x20<>\"{}|\\^`]+")


def skos(outline: Outline, base: str) -> str:
    """Categories are concepts; their terms, being ways into them, are alternative labels.

    One of the owner's subjects keeps its own address, or else has its identifier as a property.
    """
    from rdflib import DCTERMS, OWL, RDF, SKOS, Graph, Literal, URIRef

    def concept(category: str) -> URIRef:
        identifier = outline.categories[category].identifier if category in outline.categories else ""
        if _IRI.fullmatch(identifier):
            return URIRef(identifier)
        return URIRef(base + category_page(category) if base else f"urn:taxogen:category:{slug(category)}")

    taxonomy, graph = outline.taxonomy, Graph()
    language = None if taxonomy.language == "und" else taxonomy.language
    scheme = concept(taxonomy.root.id)
    graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    for id_, category in outline.categories.items():
        graph.add((concept(id_), SKOS.prefLabel, Literal(category.name, language)))
        for term in set(category.terms) - {category.name}:
            graph.add((concept(id_), SKOS.altLabel, Literal(term, language)))
        for example in category.examples:
            graph.add((concept(id_), SKOS.example, Literal(example, language)))
    for id_, parent in outline.parents.items():
        node, is_top = concept(id_), parent == taxonomy.root.id
        graph.add((node, RDF.type, SKOS.Concept))
        graph.add((node, SKOS.inScheme, scheme))
        graph.add((node, SKOS.notation, Literal(id_)))
        if (identifier := outline.categories[id_].identifier) and not _IRI.fullmatch(identifier):
            graph.add((node, DCTERMS.identifier, Literal(identifier)))
        graph.add((node, SKOS.topConceptOf if is_top else SKOS.broader, concept(parent)))
        graph.add((concept(parent), SKOS.hasTopConcept if is_top else SKOS.narrower, node))
        for other in outline.categories[id_].see_also:
            # SKOS does not let a concept be related to one above or below it.
            if other in outline.parents and not _in_line(outline, id_, other):
                graph.add((node, SKOS.related, concept(other)))
                graph.add((concept(other), SKOS.related, node))
    for retired, current in taxonomy.redirects.items():
        graph.add((concept(retired), OWL.deprecated, Literal(True)))
        graph.add((concept(retired), DCTERMS.isReplacedBy, concept(current)))
    return graph.serialize(format="turtle")


def _in_line(outline: Outline, one: str, other: str) -> bool:
    return outline.links[one] in outline.trail(other) or outline.links[other] in outline.trail(one)


def csv(outline: Outline, base: str) -> str:
    """A row for each category, and one for each term and recording under its home."""
    rows = [("kind", "id", "name", "category_id", "category_path", "count", "url")]
    for id_, category in outline.categories.items():
        above = [link.name for link in outline.trail(id_)[1:]]
        page, path = base + category_page(id_), ""
        if id_ in outline.parents:
            path, size = " > ".join([*above, category.name]), str(outline.size(category))
            rows.append(("category", id_, category.name, outline.parents[id_], " > ".join(above), size, page))
        rows += [("term", "", term, id_, path, "", page) for term in category.terms]
        for recording in category.recordings:
            title = outline.taxonomy.entries[recording].title
            rows.append(("recording", recording, title, id_, path, "", base + recording_page(recording)))
    return encode_csv(rows[0], rows[1:]).decode()


def subjects(outline: Outline, base: str) -> str:
    """A row for each subject of each recording, with the moment that best shows it."""
    rows = []
    for recording in sorted(outline.taxonomy.entries):
        entry = outline.taxonomy.entries[recording]
        for id_, found in zip(entry.subjects, entry.evidence, strict=False):
            subject, page = outline.categories[id_], base + recording_page(recording, found.segment)
            start = "" if found.start is None else found.start
            rows.append(
                (recording, entry.title, subject.name, subject.identifier, id_, found.score, start, page)
            )
    columns = "recording", "title", "subject", "identifier", "category_id", "score", "start", "url"
    return encode_csv(columns, rows).decode()


def graphml(outline: Outline, base: str) -> str:
    import networkx

    graph = networkx.DiGraph()
    for id_, category in outline.categories.items():
        counts = outline.counts[id_]
        graph.add_node(
            id_,
            label=NOT_IN_XML.sub("", category.name),
            terms=NOT_IN_XML.sub("", "; ".join(category.terms)),
            recordings=counts.recordings,
            volume=counts.volume,
            url=base + category_page(id_),
        )
    for id_, category in outline.categories.items():
        graph.add_edges_from(((id_, other) for other in category.see_also if other in graph), kind="see also")
        graph.add_edges_from(((id_, child.id) for child in category.children), kind="subcategory")
    written = io.BytesIO()
    networkx.write_graphml_xml(graph, written, named_key_ids=True)
    return written.getvalue().decode()
