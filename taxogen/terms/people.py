"""People's names, known by the words around them. There is no list of names."""

from collections.abc import Iterable, Sequence

import numpy as np

from taxogen.corpus.keys import extend, find
from taxogen.corpus.mentions import find_mentions, parse_wordings
from taxogen.corpus.phrases import Phrases
from taxogen.corpus.tokenised import Corpus
from taxogen.language.lexicon import Kind, Lexicon

# Shares of a name's uses, chosen by reading the term lists of the benchmark archives.
_CAPITALISED = 0.7  # with a capital, for it to be a name at all
_GREETED = 0.05  # beside a greeting, if that happens twice
_SPEAKING = 0.4  # in recordings where it labels a speaker
_PRESENTED = 0.1  # introduced as one of the programme's own people
_SIGNED_OFF = 0.25  # as a sentence by itself, in an archive that has reporters
_THING = 0.08  # after an article or a preposition of place, which a person's name seldom is
_IN_FULL = 0.2  # before a surname, for a first name
_INSIDE_NAME = 0.4  # within a reporter's name, for a phrase to be part of it
_ROLE = 0.2  # the share of a role's uses that are beside a name, where it introduces people
_ROLE_TIMES = 3  # and their least number
_SURNAMES = 3  # a first name is said before at least this many others
_ROLE_REACH = 4  # tokens, as from "our" to "editor" in "our Middle East editor"
_NAME_ZIPF = 4.8  # without capitals, any word rarer than this may be a name


def on_air(phrases: Phrases, speakers: Sequence[Iterable[str]]) -> np.ndarray:
    """Phrases that name somebody who presents, reports, speaks or is spoken to, or a reporter's role."""
    flags = _reporters(phrases)
    named = phrases.starting_with(phrases.corpus.lexicon.capitals) > _CAPITALISED
    names = phrases.only(named)
    flags[named] |= _greeted(names) | (_speaking(names, speakers) > _SPEAKING)
    return flags


def is_person(phrases: Phrases) -> tuple[np.ndarray, np.ndarray]:
    """Which phrases look like somebody's name, and which of those are a first name alone."""
    lexicon = phrases.corpus.lexicon
    before_thing = lexicon.language.words["before_thing"]
    person = phrases.starts_as_name & phrases.ends_as_name & bool(before_thing)
    person &= phrases.preceded_by(lexicon.among(before_thing)) < _THING
    person &= np.array([form.istitle() for form in lexicon.forms], bool)[phrases.word(0)]

    names = phrases.only(person & (phrases.lengths == 1))
    in_full = (lexicon.capitals & (lexicon.kinds == Kind.CONTENT))[names.after]
    labels = names.examples.labels[in_full]
    _, distinct = np.unique(
        extend(lexicon.lemma_keys[names.after[in_full]], labels.astype(np.uint64)), return_index=True
    )
    surnames = np.bincount(labels[distinct], minlength=len(names))
    first_name = np.zeros(len(phrases), bool)
    first_name[person & (phrases.lengths == 1)] = (surnames >= _SURNAMES) & (names.share(in_full) >= _IN_FULL)
    return person, first_name


def _greeted(names: Phrases) -> np.ndarray:
    """ "Thanks, Ann" and "Ann, welcome"."""
    corpus, lexicon, places = names.corpus, names.corpus.lexicon, names.examples.order
    mark, greeting = lexicon.among({",", "."}), lexicon.among(lexicon.language.words["greeting"])
    earlier, later = (corpus.tokens.take(at, mode="clip") for at in (places - 2, names.ends + 1))
    greeted = greeting[names.before] | (mark[names.before] & greeting[earlier])
    greeted |= lexicon.among({","})[names.after] & greeting[later] & corpus.opens_sentence[places]
    return (names.share(greeted) > _GREETED) & (names.count(greeted) > 1)


def _speaking(names: Phrases, speakers: Sequence[Iterable[str]]) -> np.ndarray:
    """The share of each name's uses that are in recordings where its first word labels a speaker."""
    corpus, lexicon, places = names.corpus, names.corpus.lexicon, names.examples.order
    labels = [(word, at) for at, labelled in enumerate(speakers) for word in " ".join(labelled).split()]
    keys = Lexicon([word for word, _ in labels], lexicon.language).lemma_keys
    present = extend(keys, np.array([at for _, at in labels], np.uint64))
    recordings = corpus.recording_of[corpus.passage_at(places)].astype(np.uint64)
    return names.share(find(present, extend(lexicon.lemma_keys[corpus.tokens[places]], recordings)) >= 0)


def _reporters(phrases: Phrases) -> np.ndarray:
    """Phrases with the name of one of the programme's own people, or a role by which they are introduced."""
    corpus, lexicon = phrases.corpus, phrases.corpus.lexicon
    like_name = lexicon.zipf < _NAME_ZIPF if corpus.is_caseless else lexicon.capitals
    like_name = like_name & (lexicon.kinds == Kind.CONTENT) | _named_stop_words(corpus)
    starts, roles = _introductions(corpus, like_name)

    # Each pair of words that is often introduced, wherever it is said
    has_reporters = (
        roles & lexicon.among(lexicon.language.words["staff_roles"])
    ).any() and not corpus.is_caseless
    is_first = like_name & (
        has_reporters | np.isin(lexicon.lemma_keys, lexicon.lemma_keys[corpus.tokens[starts]])
    )
    pairs = np.flatnonzero(corpus.per_token(is_first)[:-1] & corpus.per_token(like_name)[1:])
    keys = extend(*(lexicon.lemma_keys[corpus.tokens[pairs + at]] for at in (0, 1)))
    _, name_of, uses = np.unique(keys, return_inverse=True, return_counts=True)
    staff = np.bincount(name_of, np.isin(pairs, starts), len(uses)) >= _PRESENTED * uses
    if has_reporters:  # who are known by their sign-offs too
        after = corpus.tokens.take(pairs + 2, mode="clip")
        alone = corpus.opens_sentence[pairs] & lexicon.among({"."})[after]
        staff |= np.bincount(name_of, alone, len(uses)) >= np.maximum(_SIGNED_OFF * uses, np.minimum(uses, 2))
        # The broadcaster is whoever often has these people, and has the others too: "the BBC's Ann Lee".
        before = corpus.tokens[pairs - 1]
        cues = _habitual(corpus, before[staff[name_of]], np.arange(len(lexicon.forms)))
        cues[cues] = [lexicon.forms[form].endswith(("'s", "’s")) for form in np.flatnonzero(cues)]
        staff |= np.bincount(name_of, cues[before], len(uses)) >= _PRESENTED * uses
    pairs = pairs[staff[name_of]]
    marked = np.zeros(len(corpus.tokens), bool)
    marked[pairs] = marked[pairs + 1] = True
    overlap = phrases.share(marked.take(phrases.examples.order) | marked[phrases.ends - 1])
    return (overlap >= _INSIDE_NAME) | phrases.having(roles)


def _named_stop_words(corpus: Corpus) -> np.ndarray:
    """For each form: it is a name that is spelled like a stop word, as "Will" is."""
    inside = np.bincount(corpus.tokens[corpus.is_name], minlength=len(corpus.lexicon.forms))
    return (corpus.lexicon.kinds == Kind.STOP) & (inside > corpus.form_counts * _INSIDE_NAME)


def _habitual(corpus: Corpus, beside_names: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """For each form: many uses of the forms that share its key are among these tokens."""
    _, word_of = np.unique(keys, return_inverse=True)
    uses = np.bincount(word_of, corpus.form_counts)
    times = np.bincount(word_of[beside_names], minlength=len(uses))
    return ((times >= _ROLE_TIMES) & (times >= _ROLE * uses))[word_of]


def _introductions(corpus: Corpus, like_name: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places where a two-word name is introduced, and for each form whether it is a role that does so.

    The patterns are "I'm Ann Lee", "Ann Lee reports", "our science editor, Ann Lee", "our correspondent in
    Oslo is Ann Lee" and "Ann Lee is our editor". Where editors are mostly programs, "editor" is no role.
    """
    lexicon, tokens, words = corpus.lexicon, corpus.tokens, corpus.lexicon.language.words
    pause, ours, place = (
        lexicon.among(some) for some in (words["before_role"], words["ours"], words["based_in"])
    )

    def has(flags: np.ndarray, places: np.ndarray) -> np.ndarray:
        return flags[tokens.take(places, mode="clip")]

    def name_at(places: np.ndarray) -> np.ndarray:
        return (places >= 0) & has(like_name, places) & has(like_name, places + 1)

    cues = corpus.places_of(lexicon.among(words["roles"] | words["reporting"]))
    verbs, roles = (cues[has(lexicon.among(words[name]), cues)] for name in ("reporting", "roles"))
    openings = parse_wordings([sorted(words["before_own_name"])], lexicon.language)
    plain = find_mentions(corpus, openings)
    verbs = verbs[
        has(_habitual(corpus, tokens[verbs[name_at(verbs - 2)]], np.arange(len(lexicon.forms))), verbs)
    ]

    owner = np.full(len(roles), -1)  # the place of "our"
    for back in range(_ROLE_REACH, 0, -1):
        owner = np.where(has(ours, roles - back), roles - back, owner)
    following, abroad = roles + 1, has(place, roles + 1)
    following += 2 * abroad
    for _ in range(2):  # the rest of the place's name, then a comma or "is"
        following += abroad & has(pause, following + 1) | has(pause, following)
    preceding = np.where((owner >= 0) & has(pause, owner - 1), owner - 3, -1)
    is_role = _habitual(corpus, tokens[roles[name_at(following) | name_at(preceding)]], lexicon.lemma_keys)
    own = has(is_role, roles) & ((owner >= 0) | has(lexicon.among(words["staff_roles"]), roles))
    starts = np.concatenate([plain.places + plain.lengths, verbs - 2, following[own], preceding[own]])
    return starts[name_at(starts)], is_role
