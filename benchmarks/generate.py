"""Write a synthetic archive of any size, in made-up words, with topics inside fields.

Word frequencies follow Zipf's law over a million words, so the vocabulary grows with the archive as a real
one does. A recording is mostly on one topic, and strays into others. The same arguments give the same files.
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np
from formats import FILES, Talk

FIELDS, TOPICS = 16, 320
PHRASES = 40  # of each field and each topic
VOCABULARY = 1_000_000
SENTENCE, PASSAGE = 14, 280  # in words
WORDS_PER_SECOND = 2.8
FILES_PER_FOLDER = 1_000
GLUE = "the and to of a that in it is you we so this for was on with but they have be at not are as or if"


def made_up(numbers: np.ndarray) -> np.ndarray:
    """Each number's digits, spelt as syllables."""
    syllables = np.array([first + vowel for first in "bdfgklmnprstvz" for vowel in "aeiou"], object)
    numbers, digits = np.divmod(numbers + len(syllables), len(syllables))
    words = syllables[digits]
    while numbers.any():
        words[numbers > 0] += syllables[numbers % len(syllables)][numbers > 0]
        numbers //= len(syllables)
    return words


@cache
def vocabulary() -> tuple[np.ndarray, np.ndarray]:
    """The everyday words, commonest first; and two-word phrases, in a row for each topic and each field."""
    everyday = np.concatenate([np.array(GLUE.split(), object), made_up(np.arange(VOCABULARY))])
    special = np.random.default_rng(0).choice(VOCABULARY, (TOPICS + FIELDS, PHRASES, 2), replace=False)
    return everyday[:VOCABULARY], made_up(special) + "n"  # no everyday word ends so


def zipf(random: np.random.Generator, ranks: int, count: int) -> np.ndarray:
    return ((ranks + 1) ** random.random(count)).astype(int) - 1


def speak(random: np.random.Generator, topic: int, length: int) -> list[str]:
    """Sentences of `length` words in all."""
    everyday, phrases = vocabulary()
    words = everyday[zipf(random, VOCABULARY, length)]
    glued = np.flatnonzero(random.random(length) < 0.3)
    words[glued] = everyday[zipf(random, len(GLUE.split()), len(glued))]
    passages = length // PASSAGE + 1
    topics = np.where(random.random(passages) < 0.25, random.integers(TOPICS, size=passages), topic)
    topics[0] = topic
    places = 2 * np.flatnonzero(random.random(length // 2) < 0.12)
    rows = topics[places // PASSAGE]
    rows = np.where(random.random(len(rows)) < 0.3, TOPICS + rows % FIELDS, rows)
    words[places], words[places + 1] = phrases[rows, zipf(random, PHRASES, len(rows))].T
    said = words.tolist()
    return [" ".join(said[at : at + SENTENCE]).capitalize() + "." for at in range(0, length, SENTENCE)]


def talk(random: np.random.Generator, length: int) -> Talk:
    sentences = speak(random, int(random.integers(TOPICS)), length)
    times = [round(at * SENTENCE / WORDS_PER_SECOND) for at in range(len(sentences) + 1)]
    return Talk(list(zip(times, times[1:], sentences, strict=False)))


def generate(folder: Path, words: int, recordings: int, seed: int = 0, format: str = "webvtt") -> None:
    """Write `recordings` files that have `words` words in all."""
    random, (extension, write) = np.random.default_rng(seed), FILES[format]
    for number in range(recordings):
        path = folder / f"{number // FILES_PER_FOLDER:03}" / f"{number:06}.{extension}"
        if number % FILES_PER_FOLDER == 0:
            path.parent.mkdir(parents=True)
        content = write(talk(random, words // recordings + (number < words % recordings)))
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new folder")
    parser.add_argument("--words", type=int, metavar="N", help="in all (default: 150 a recording)")
    parser.add_argument("--recordings", type=int, metavar="N", help="default: one for 10,000 words, an hour")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--format", choices=FILES, default="webvtt", metavar="NAME", help="of %(choices)s")
    args = parser.parse_args()
    recordings = args.recordings or -(-(args.words or 0) // 10_000)
    words = args.words or 150 * recordings
    if not 0 < recordings <= words:
        parser.error("give --words, --recordings or both, with a word or more for each recording")
    if args.folder.exists():
        parser.error(f"{args.folder} exists; give a new folder")
    generate(args.folder, words, recordings, args.seed, args.format)


if __name__ == "__main__":
    main()
