"""The three linkages side by side, on a table of labelled calls."""

from typing import Unpack

from msgspec.structs import replace

from taxogen.config.edits import unedited
from taxogen.config.settings import LINKAGES
from taxogen.errors import InputError
from taxogen.evaluation.purity import k_scorer
from taxogen.evaluation.verdict import Scorer, verdict
from taxogen.runtime.progress import counted
from taxogen.runtime.threads import repeatable
from taxogen.utterances.calls import NO_CALL, Source, read_calls
from taxogen.utterances.discovery import discover, vectorise
from taxogen.utterances.distinct import distinct_utterances
from taxogen.utterances.options import Options, settings_for
from taxogen.utterances.pipeline import Typed, count_calls
from taxogen.utterances.results import Scores, labelled, score


def compare_utterances(file: Source, **options: Unpack[Options]) -> tuple[list[Scores], str]:
    """How well each linkage recovers a table's labels, and the verdict on their K."""
    settings = unedited(settings_for(options))
    calls = read_calls(file, options, settings)
    if not calls.labels:
        raise InputError(f"Give --label-column, to score against one of: {', '.join(calls.table.columns)}.")
    utterances, scores = distinct_utterances(calls.reasons, calls.transcripts), []
    scorers: dict[str, Scorer] = {}
    rows = {call: row for row, call in enumerate(calls.of_row) if call != NO_CALL}  # one of each call
    with repeatable():
        said = vectorise(utterances, settings)
        for linkage in LINKAGES:
            each = replace(settings, utterances=replace(settings.utterances, linkage=linkage))
            result, _ = count_calls(Typed(calls, utterances, discover(said, each)), each)
            pairs = labelled(calls.labels, [result.assignments[row] for row in rows.values()])
            scores.append(score(linkage, pairs, result.taxonomy.root))
            scorers[linkage] = k_scorer(*zip(*pairs, strict=True))
    return scores, f"Scored by K: {counted(len(pairs), 'labelled calls')}. {verdict(scorers, len(pairs))}"
