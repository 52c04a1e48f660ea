"""Recordings as stories and passages, each with a vector. Terms are ranked and described by these."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from taxogen.corpus.archive import Archive
from taxogen.corpus.shard import Shard, Summary
from taxogen.corpus.tokenised import Corpus, load_corpus
from taxogen.language.languages import Language, language_for
from taxogen.passages.context import Context, ContextModel, put_in_context
from taxogen.passages.noise import Boilerplate, Noise, find_noise, mute_foreign, no_noise
from taxogen.passages.svd import FEW_PASSAGES, Space, learn_space
from taxogen.runtime.memory import release_memory
from taxogen.stories.splitting import Parts, Timeline, index_parts, split_stories


class PassageModel(NamedTuple):
    """What was learnt from the sample, and places the other recordings' passages in the same space."""

    language: str
    boilerplate: Boilerplate | None  # None if noise is not looked for
    space: Space
    learnt_from: int  # passages
    context: ContextModel


class Passages(NamedTuple):
    recordings: list[Summary]
    shards: list[Shard]  # those that hold the recordings
    corpus: Corpus
    noise: Noise
    context: Context  # the vectors
    model: PassageModel
    times: np.ndarray  # each segment's start and end, or NaN
    is_story: np.ndarray  # for each of the corpus's stories: it is no advert or standing intro

    @property
    def language(self) -> Language:
        return self.corpus.lexicon.language


def embed_passages(archive: Archive, recordings: list[Summary], clean: bool) -> Passages:
    """Learn a model from these recordings. With `clean`, loops and boilerplate count for nothing."""
    shards, corpus, timeline = _load(
        archive.shards, recordings, index_parts(archive, recordings), archive.language
    )
    noise, boilerplate = find_noise(corpus) if clean else (no_noise(corpus), None)
    noise = mute_foreign(noise, corpus, [recording.language for recording in recordings])
    space = learn_space(corpus, noise.muted)
    corpus, is_story = split_stories(corpus, timeline, noise, space, corpus.passage_count)
    if corpus.story_count > corpus.recording_count and corpus.passage_count < FEW_PASSAGES:
        space = learn_space(corpus, noise.muted)  # from passages that no longer span two stories
    release_memory()
    context, context_model = put_in_context(corpus, noise.muted, space.place(corpus, noise.muted))
    model = PassageModel(archive.language.code, boilerplate, space, corpus.passage_count, context_model)
    return Passages(recordings, shards, corpus, noise, context, model, timeline.times, is_story)


def embed_with(
    model: PassageModel, shards: Sequence[Shard], recordings: list[Summary], parts: Parts
) -> Passages:
    """Recordings that the model was not learnt from."""
    shards, corpus, timeline = _load(shards, recordings, parts, language_for(model.language))
    noise = no_noise(corpus) if model.boilerplate is None else find_noise(corpus, model.boilerplate)[0]
    noise = mute_foreign(noise, corpus, [recording.language for recording in recordings])
    corpus, is_story = split_stories(corpus, timeline, noise, model.space, model.learnt_from)
    context, _ = put_in_context(corpus, noise.muted, model.space.place(corpus, noise.muted), model.context)
    return Passages(recordings, shards, corpus, noise, context, model, timeline.times, is_story)


def _load(
    shards: Sequence[Shard], recordings: list[Summary], parts: Parts, language: Language
) -> tuple[list[Shard], Corpus, Timeline]:
    ids = {recording.id for recording in recordings}
    holding = [shard for shard in shards if not ids.isdisjoint(shard.ids)]
    kept = np.concatenate([np.repeat([id in ids for id in s.ids], s.segment_counts) for s in holding])
    times = np.concatenate([shard.times() for shard in holding])[kept]
    speakers = np.concatenate([shard.speakers() for shard in holding])[kept]
    timeline = Timeline(times, speakers, [parts.get(recording.id, []) for recording in recordings])
    return holding, load_corpus(holding, ids, language), timeline
