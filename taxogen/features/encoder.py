"""Sentence vectors from all-MiniLM-L6-v2, run by onnxruntime."""

import logging
import os
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from taxogen.arrays import offsets
from taxogen.errors import ServiceError
from taxogen.runtime.progress import track
from taxogen.runtime.threads import thread_count

log = logging.getLogger(__name__)

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # stored call types fit only these weights
_TOKENIZER = "tokenizer.json"
_WEIGHTS = "onnx/model_quantized.onnx"
# The libraries read these as they are imported. Xet is a second download client, with time-outs of its own.
_SWITCHES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "HF_HUB_DISABLE_XET")
_LONGEST = 128  # pieces; the model was trained on no more
_BATCH_PIECES = 384  # small enough for a processor's cache
_BATCHES_AHEAD = 64  # about a second's work, and 40 MB


class Pieces(NamedTuple):
    """Texts as the model's word pieces: text i is ids[starts[i] : starts[i + 1]]."""

    ids: np.ndarray
    starts: np.ndarray


class Encoder:
    def __init__(self, folder: str | None = None, or_else: str = "do without the encoder") -> None:
        """The model in `folder`, or the one on Hugging Face, which is fetched once.

        `or_else` is the advice for a user who cannot have it.
        """
        os.environ.update(dict.fromkeys(_SWITCHES, "1"))
        try:
            import onnxruntime
            import tokenizers
        except ImportError as error:
            raise ServiceError(
                f"The encoder needs onnxruntime and tokenizers, and one cannot be imported ({error}). "
                f"Install or upgrade it with pip, if it is made for this platform, or {or_else}."
            ) from error
        onnxruntime.disable_telemetry_events()  # in case the calling program imported it first
        remedy = (
            f"Give --model a folder with {_TOKENIZER} and {_WEIGHTS} "
            f"from https://huggingface.co/{REPOSITORY}/tree/{REVISION}, or {or_else}."
        )
        tokenizer_file, weights_file = _in_folder(Path(folder), remedy) if folder else _from_hub(remedy)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # batches run side by side instead, so cores cannot change a sum
        try:
            tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer_file))
            if hasattr(tokenizer, "compile"):  # tokenizers 1.0 and later
                tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(_LONGEST)
                self._tokenizer = tokenizer.compile()
            else:
                self._tokenizer = _unpadded(tokenizer)
            self._session = onnxruntime.InferenceSession(weights_file, options, ["CPUExecutionProvider"])
        except Exception as error:  # both libraries raise plain exceptions
            raise ServiceError(f"Cannot load the model {weights_file}: {error}. {remedy}") from error
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._ahead: dict[bytes, Future[np.ndarray]] = {}
        self.vocabulary: list[str] = [""] * self._tokenizer.get_vocab_size()
        for piece, number in self._tokenizer.get_vocab().items():
            self.vocabulary[number] = piece

    def split(self, texts: Sequence[str]) -> Pieces:
        lists = [self._tokenizer.encode(text).ids for text in texts]
        return Pieces(np.fromiter(chain.from_iterable(lists), np.int64), offsets(list(map(len, lists))))

    def read_ahead(self, texts: Sequence[str]) -> None:
        """Start on texts that `encode` will be given, on a spare core, while the caller finds the weights."""
        pieces, pool = self.split(texts), ThreadPoolExecutor(1)
        for batch in _batches(np.diff(pieces.starts))[:_BATCHES_AHEAD]:
            ids = pieces.ids[_places(pieces, batch)]
            self._ahead[ids.tobytes()] = pool.submit(self._states, ids)
        pool.shutdown(wait=False)

    def encode(self, pieces: Pieces, weights: np.ndarray) -> np.ndarray:
        """Each text's sum of its pieces' vectors in context, times `weights`, which has one for each id."""

        def run(batch: np.ndarray) -> np.ndarray:
            places = _places(pieces, batch)
            ahead = self._ahead.pop(pieces.ids[places].tobytes(), None)
            states = ahead.result() if ahead and not ahead.cancel() else self._states(pieces.ids[places])
            return np.einsum("tp,tpd->td", weights[places], states)

        batches = _batches(np.diff(pieces.starts))
        pool = ThreadPoolExecutor(thread_count())
        try:
            sums = np.concatenate(list(track(pool.map(run, batches), "Encoding", len(batches))))
        finally:
            pool.shutdown(cancel_futures=True)
        return sums[np.argsort(np.concatenate(batches))]

    def _states(self, ids: np.ndarray) -> np.ndarray:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        return self._session.run(None, {name: inputs[name] for name in self._inputs})[0]


def _places(pieces: Pieces, batch: np.ndarray) -> np.ndarray:
    """Where the pieces of these texts are, a row for each. The texts are of one length."""
    return pieces.starts[batch, None] + np.arange(pieces.starts[batch[0] + 1] - pieces.starts[batch[0]])


def _unpadded(tokenizer: Any) -> Any:
    """For tokenizers before 1.0, which speech recognisers still require."""
    tokenizer.no_padding()
    tokenizer.enable_truncation(_LONGEST)
    return tokenizer


def _batches(lengths: np.ndarray) -> list[np.ndarray]:
    """Texts of one length go together, so nothing is padded."""
    batches = []
    for length in np.unique(lengths).tolist():
        texts, size = np.flatnonzero(lengths == length), _BATCH_PIECES // length
        batches += [texts[start : start + size] for start in range(0, len(texts), size)]
    return batches


def _in_folder(folder: Path, remedy: str) -> tuple[Path, Path]:
    names = (_WEIGHTS, "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
    weights = next((folder / name for name in names if (folder / name).is_file()), None)
    if not weights or not (folder / _TOKENIZER).is_file():
        raise ServiceError(f"{folder} lacks {_TOKENIZER} or {_WEIGHTS}. {remedy}")
    return folder / _TOKENIZER, weights


def _from_hub(remedy: str) -> tuple[Path, Path]:
    import huggingface_hub as hub
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True  # in case the calling program imported it first

    def fetch(name: str) -> Path:
        # The cache's layout is documented. Asking the client instead would import all of it.
        cached = Path(
            constants.HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}", "snapshots", REVISION, name
        )
        if cached.is_file():
            return cached
        log.info("Fetching %s of %s from Hugging Face, once. No text is sent.", name, REPOSITORY)
        try:
            # Ask once first: the download itself would go on trying a silent hub for minutes.
            address = hub.hf_hub_url(REPOSITORY, name, revision=REVISION)
            hub.get_hf_file_metadata(address, token=False, timeout=constants.HF_HUB_ETAG_TIMEOUT)
            return Path(hub.hf_hub_download(REPOSITORY, name, revision=REVISION, token=False))
        except Exception as error:  # the client's errors have no common base
            cause = str(error).partition("\n")[0].rstrip(".")
            raise ServiceError(f"Cannot fetch the model {REPOSITORY} ({cause}). {remedy}") from error

    return fetch(_TOKENIZER), fetch(_WEIGHTS)
