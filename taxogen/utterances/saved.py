"""What a site keeps so that later utterances can be filed under its call types. It holds no text."""

import io
import zipfile
import zlib
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import numpy as np
from scipy import sparse

from taxogen.arrays import Rows
from taxogen.config.settings import UtteranceSettings
from taxogen.errors import InputError
from taxogen.utterances.cuts import OTHER
from taxogen.utterances.filing import HOMELESS, Filing, file_under, members_of
from taxogen.utterances.vectors import Fitted

VectorKind = Literal["encoder", "words"]

FILE_NAME = "call-types.npz"
_FAMILIAR = 0.5  # a row under this share of its type's median similarity may be new
_ROUNDING = 1e-4


class Header(msgspec.Struct):
    format: Literal[1, 2]  # 1 may hold hashes and names of private words
    vectors: VectorKind
    refine: bool
    ids: list[str]  # of the call types, in the order of the centres; merged types share one
    method: UtteranceSettings | None = None  # how they were cut


class Model(NamedTuple):
    header: Header
    fitted: Fitted  # the vectoriser's
    centres: Rows
    reach: np.ndarray  # the least similarity at which an utterance is a familiar member of each type

    def file(self, vectors: Rows) -> Filing:
        """Each row under its nearest type, or under OTHER if it is out of that type's reach."""
        filing = file_under(vectors, self.centres, floor=-1)
        strange = filing.similarity < np.append(self.reach, 0)[filing.labels]
        filing.labels[strange], filing.similarity[strange], filing.confidence[strange] = OTHER, 0, 0
        return filing


def reaches(filing: Filing, types: int) -> np.ndarray:
    """Each type reaches as far as its own least typical row, so that none of those can look new."""
    own = [filing.similarity[rows] for rows in members_of(filing.labels, types)[:-1]]
    least = np.array([each.min() - _ROUNDING for each in own])
    return np.minimum(least, np.array([max(_FAMILIAR * np.median(each), HOMELESS) for each in own]))


def encode(model: Model) -> bytes:
    centres = sparse.csr_array(model.centres)
    arrays = {
        "header": np.frombuffer(msgspec.json.encode(model.header), np.uint8),
        "reach": model.reach,
        "shape": np.array(centres.shape),
        "data": centres.data,
        "indices": centres.indices,
        "indptr": centres.indptr,
    }
    file = io.BytesIO()
    np.savez_compressed(file, **arrays, **model.fitted)  # type: ignore[arg-type]
    return file.getvalue()


def load(site: Path) -> Model:
    path = site / FILE_NAME
    if not path.is_file():
        raise InputError(f"{site} has no {FILE_NAME}. Give --assign a site made by `taxogen cluster`.")
    try:
        with path.open("rb") as file, np.load(file) as stored:
            arrays = dict(stored)
        header = msgspec.json.decode(arrays.pop("header").tobytes(), type=Header)
        parts = tuple(map(arrays.pop, ("data", "indices", "indptr")))
        centres = sparse.csr_array(parts, shape=tuple(arrays.pop("shape")))
        centres.check_format()
        reach = arrays.pop("reach")
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, msgspec.DecodeError) as error:
        raise InputError(f"{path} is damaged, or from another version. Make the site again.") from error
    is_sparse = header.vectors == "words" and not header.refine
    return Model(header, arrays, centres if is_sparse else centres.toarray(), reach)
