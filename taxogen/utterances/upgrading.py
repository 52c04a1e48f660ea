"""Making a site of the first release safe for --assign to carry on."""

import logging

import numpy as np
from msgspec.structs import replace

from taxogen.features.encoder import Encoder
from taxogen.taxonomy.model import OTHER_ID, Category, Taxonomy
from taxogen.utterances import saved
from taxogen.utterances.arranging import new_category
from taxogen.utterances.privacy import PublicText
from taxogen.utterances.vectors import Vectoriser

log = logging.getLogger(__name__)


def made_safe(
    model: saved.Model, earlier: Taxonomy, public: PublicText, encoder: Encoder | None
) -> saved.Model:
    """The first release's names, ids and weights could hold a caller's details. `earlier` is mended in place.

    A type whose name is nothing else is dropped, centre and all.
    """
    ids: dict[str, str] = {}

    def mended(category: Category) -> list[Category]:
        category.children = [each for child in category.children for each in mended(child)]
        category.terms, category.features = [], []
        name = (
            category.name
            if category is earlier.root or category.id == OTHER_ID
            else public.less_unsafe(category.name)
        )
        if not name:
            return category.children
        old = category.id
        if name != category.name:
            category.name, category.id = name, new_category(name).id
            while category.id in ids.values():
                category.id += "x"
        ids[old] = category.id
        return [category]

    mended(earlier.root)
    kept = np.flatnonzero([id in ids for id in model.header.ids])
    if changed := sum(ids.get(id) != id for id in model.header.ids):
        log.warning(
            "The earlier site's names of %d types could be personal, so they are cut or dropped.", changed
        )
    vectoriser = Vectoriser(public.language, encoder, model.header.refine, model.fitted)
    safe = [*public.plain, *(category.name.lower() for category in earlier.root.walk())]
    header = replace(model.header, format=2, ids=[ids[id] for id in model.header.ids if id in ids])
    return saved.Model(header, *vectoriser.less_private(model.centres[kept], safe), model.reach[kept])
