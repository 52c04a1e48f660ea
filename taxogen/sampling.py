"""Stages 1 to 3 for an archive of any size: they run on a sample, and are cached as one unit."""

import pickle
from collections.abc import Callable, Set
from pathlib import Path

import msgspec

from taxogen.corpus.sample import choose_sample
from taxogen.corpus.shard import Summary
from taxogen.filing.matches import Matches
from taxogen.filing.streaming import match_the_rest
from taxogen.run import Run
from taxogen.runtime import cache
from taxogen.runtime.memory import release_memory
from taxogen.stories.splitting import index_parts
from taxogen.taxonomy.described import Described, TermData
from taxogen.taxonomy.model import Memory, Taxonomy
from taxogen.taxonomy.report import report_terms

Describe = Callable[[Run, list[Summary], Set[str]], tuple[TermData, Matches]]


def describe_archive(describe: Describe, run: Run, earlier: Taxonomy | None = None) -> Described:
    """Run `describe` on a sample of the archive, unless the cache has its result, and then match the rest.

    `earlier` is the site that is being continued.
    """
    archive, settings, memory = run.archive, run.settings, earlier.memory if earlier else None
    sampled, sample = choose_sample(archive, run.workers, memory.sample if memory else None)
    hashes = [summary.content_hash for summary in sampled]
    inputs = cache.fingerprint(hashes, archive.language.code, run.terms, settings.terms)
    earlier_terms = _earlier_terms(memory, inputs)
    parts = index_parts(archive, sampled)

    def entry(terms: set[str]) -> Path:
        return archive.cache / cache.key(
            inputs, parts, archive.withheld, settings.search, settings.vectors, run.scheme, terms
        )

    # Outside results have a cache of their own, which keeps to each service's terms of use.
    if not run.backends and (stored := cache.reuse(entry(earlier_terms))) is not None:
        term_data, packed = pickle.loads(stored)
        matches = msgspec.msgpack.decode(packed, type=Matches)
    else:
        term_data, matches = describe(run, sampled, earlier_terms)
        release_memory()  # of the passages, which are gone now
        if not run.backends:  # stored under the terms that the next build will ask for
            cache.write(
                entry(set(term_data.earlier_terms)),
                pickle.dumps((term_data, msgspec.msgpack.encode(matches))),
            )
    for more in match_the_rest(archive, sampled, term_data.matcher, run.workers):
        matches.add(more)
    report_terms(term_data, matches)
    return Described(
        term_data, matches, msgspec.structs.replace(sample, inputs=inputs, carried=term_data.earlier_terms)
    )


def _earlier_terms(memory: Memory | None, inputs: str) -> set[str]:
    """The hashes of the terms to keep although they may now rank lower: those of the site.

    With unchanged inputs, it is the terms that the last build kept, so that the same ones are chosen again.
    """
    if memory is None:
        return set()
    if memory.sample.inputs == inputs:
        return set(memory.sample.carried)
    return {term for branch in memory.outline.walk() for term in branch.terms}
