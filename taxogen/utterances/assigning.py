"""Filing later calls under a site's types, and finding the reasons that are new."""

from copy import deepcopy
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from scipy import sparse

from taxogen.arrays import Rows, dense, widened
from taxogen.config.settings import Settings, UtteranceSettings, load_settings
from taxogen.errors import InputError
from taxogen.features.encoder import Encoder
from taxogen.language.languages import language_for
from taxogen.taxonomy import store
from taxogen.taxonomy.model import OTHER_ID, Category, Taxonomy
from taxogen.utterances import grouping, saved
from taxogen.utterances.arranging import Naming
from taxogen.utterances.cuts import OTHER
from taxogen.utterances.discovery import Found, Vectorised, find_centres, learn_vectors
from taxogen.utterances.distinct import Utterances
from taxogen.utterances.filing import HOMELESS, Filing, file_under
from taxogen.utterances.privacy import PublicText
from taxogen.utterances.upgrading import made_safe
from taxogen.utterances.vectors import Vectoriser

_NEW_BELOW = 0.7  # a type is new if its calls fit the known ones less than this share as well as their own


def assign(utterances: Utterances, site: Path, settings: Settings) -> tuple[Found, Taxonomy]:
    """The result, and the site's own taxonomy to compare it with."""
    model, earlier = saved.load(site), store.load(site)
    if not {OTHER_ID, *(category.id for category in earlier.root.walk())} >= set(model.header.ids):
        raise InputError(f"{site / store.FILE_NAME} has lost some of its call types. Make the site again.")
    or_else = "cluster the earlier calls again with --vectors words, and give --assign that site"
    encoder = Encoder(settings.utterances.model, or_else) if model.header.vectors == "encoder" else None
    public = PublicText(utterances, language_for(earlier.language))
    if model.header.format == 1:
        model = made_safe(model, earlier, public, encoder)
    method = model.header.method or _usual(model.header.refine)
    taxonomy = deepcopy(earlier)
    taxonomy.root.drop_other()
    if own := _own_filing(utterances, public, encoder, model, earlier):
        return Found(taxonomy, model, own, public), earlier

    known = Vectoriser(public.language, encoder, model.header.refine, model.fitted)
    vectoriser = known.with_words_of(public.plain)
    said = Vectorised(utterances, public, vectoriser, vectoriser(utterances.plain))
    count = len(model.header.ids)
    grown = _with_new_types(said, model, method)
    if len(grown.reach) > count:
        model, vectors = grown, said.vectors
    else:
        vectors = said.vectors if vectoriser is known else known(utterances.plain)
    filing, new = model.file(vectors), []
    if len(model.reach) > count:
        taken = [category.name for category in taxonomy.root.walk()]
        new = Naming(utterances, public, filing, len(model.reach), taken).types(
            model.centres, vectoriser, count
        )
        _place(new, taxonomy)
    ids = [*model.header.ids, *(type_.id for type_ in new)]
    misfits = np.flatnonzero((filing.labels == OTHER) | (filing.labels >= count))
    closest = file_under(vectors[misfits], model.centres[:count]).labels
    nearest = {
        said: "" if label == OTHER else ids[label]
        for said, label in zip(misfits.tolist(), closest, strict=True)
    }
    model = model._replace(header=replace(model.header, ids=ids))
    return Found(taxonomy, model, filing, public, frozenset(ids[count:]), nearest), earlier


def _usual(refine: bool) -> UtteranceSettings:
    return load_settings(None if refine else "paper").utterances


def _own_filing(
    utterances: Utterances, public: PublicText, encoder: Encoder | None, model: saved.Model, earlier: Taxonomy
) -> Filing | None:
    """If these calls give the site's very centres, they are its own, and are filed as they were.

    The centres alone cannot always do that: word vectors lose their private words in a site, and the
    paper's cut does not put each call under the nearest.
    """
    method, calls = model.header.method, earlier.root.total_volume()
    if not method or (encoder and method.refine) or calls != len(utterances.of_call):
        return None
    said = learn_vectors(utterances, public, public.language, encoder, method.refine)
    centres, filing = find_centres(said, method)
    _, centres = said.vectoriser.less_private(centres, public.plain)
    same = centres.shape == model.centres.shape and np.allclose(
        dense(centres), dense(model.centres), atol=1e-4
    )
    return filing if same else None


def _with_new_types(said: Vectorised, model: saved.Model, method: UtteranceSettings) -> saved.Model:
    """The calls are clustered afresh, and any type whose calls fit no known one is added."""
    min_size = method.min_size or grouping.USUAL_MIN_SIZE  # even in a tiny file
    vectors, volumes, count = said.vectors, said.utterances.volumes, len(model.reach)
    model = model._replace(fitted=said.vectoriser.fitted, centres=_widened(model.centres, vectors.shape[1]))
    if method.clusters is None:
        centres, fresh = find_centres(said, method)
    else:  # so few types are too broad to tell what is new, except by what falls outside them
        strays = said._replace(vectors=vectors * (model.file(vectors).labels == OTHER)[:, None])
        centres, fresh = find_centres(strays, _usual(method.refine))
    known = file_under(vectors, model.centres, floor=-1)
    own_fit, known_fit = (
        np.bincount(fresh.labels + 1, each.similarity, centres.shape[0] + 1)[1:] for each in (fresh, known)
    )
    new = centres[np.flatnonzero(known_fit < _NEW_BELOW * own_fit)]
    while True:  # dropping a type only adds to the others, so this runs at most twice
        stack = sparse.vstack if sparse.issparse(new) else np.vstack
        reach = np.pad(model.reach, (0, new.shape[0]), constant_values=HOMELESS)
        grown = model._replace(centres=stack([model.centres, new]), reach=reach)
        filing = grown.file(vectors)
        large = np.bincount(filing.labels + 1, volumes, len(reach) + 1)[count + 1 :] >= min_size
        if large.all():
            among_new = filing._replace(labels=(filing.labels - count).clip(OTHER))
            return grown._replace(reach=np.append(model.reach, saved.reaches(among_new, len(large))))
        new = new[np.flatnonzero(large)]


def _widened(centres: Rows, columns: int) -> Rows:
    if isinstance(centres, np.ndarray):
        return np.pad(centres, [(0, 0), (0, columns - centres.shape[1])])
    return widened(centres, columns)


def _place(new: list[Category], taxonomy: Taxonomy) -> None:
    """On the front page, with ids that no type has had. A renamed type still has its first name's id."""
    used = {*taxonomy.redirects, *(category.id for category in taxonomy.root.walk())}
    for type_ in new:
        while type_.id in used:
            type_.id += "x"
    taxonomy.root.children += new
