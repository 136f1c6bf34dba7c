"""Finds where known names occur in texts. All texts of a batch form one stream of tokens, handled as arrays."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import count

import numpy as np
from marisa_trie import Trie

from semum.linking.arrays import Array, pack
from semum.linking.index import NameIndex
from semum.linking.words import (
    ADDRESS,
    HASHTAG,
    TOKEN,
    WORD,
    Case,
    case_of,
    fingerprint,
    opening,
    plain,
    split_hashtag,
    stem,
)

PASSAGE_TOKENS = 120  # mentions support each other only within a passage of this length
MAX_NAME_TOKENS = 24
MAX_JOINED_LENGTH = 60
TITLE_SHARE = 0.7  # with this share of capitalised words, a text is a headline or a shout
BARRIER = "| "  # no name holds it
END = "\n"


class Role(IntEnum):
    WORD = 0
    PAUSE = 1  # punctuation that a name may hold
    STOP = 2  # the same, but a sentence may start after it
    BARRIER = 3  # an address, a line break, or the edge of a hashtag


@dataclass(frozen=True)
class Mentions:
    """The names found in a batch of texts, in order of appearance. All arrays but `stems` have one entry for each."""

    tokens: list[str]
    first: Array  # token
    last: Array
    text: Array
    passage: Array
    name: Array
    case: Array
    crowded: Array  # probably part of a longer name: beside another capitalised word, or one word of a hashtag
    short: Array  # one word of one or two letters
    passage_words: Array
    passage_capitals: Array
    hashtag: Array  # which of `hashtags` it lies in, or -1
    whole_hashtag: Array
    hashtags: list[tuple[int, str]]  # (text, tag)
    stems: Array  # (passage, stem) of every word without a capital, packed
    stem_tokens: Array

    def surfaces(self, which: Array) -> list[str]:
        """The mentions as they were written."""
        spans = zip(self.first[which].tolist(), self.last[which].tolist(), self.hashtag[which].tolist(), strict=True)
        return [
            "".join(self.tokens[first : last + 1]).lstrip() if tag < 0 else self.hashtags[tag][1]
            for first, last, tag in spans
        ]


def find_mentions(index: NameIndex, texts: Sequence[str], stop_names: Sequence[int] = ()) -> Mentions:
    stream = _Stream(index.names, texts)
    first, last, name = stream.longest_names(index.openings)
    wanted = ~np.isin(name, stop_names)
    first, last, name = first[wanted], last[wanted], name[wanted]
    written, case = stream.written, stream.telling_cases()
    tag = np.searchsorted(stream.tag_starts, first, side="right") - 1
    tag_starts, tag_ends = np.append(stream.tag_starts, -1)[tag], np.append(stream.tag_ends, -1)[tag]
    in_tag = first <= tag_ends

    # A longer name is in lower case if either end is; if not, a capital at either end counts.
    lower = (written[first] == Case.LOWER) | (written[last] == Case.LOWER)
    phrase_case = np.where((case[first] == Case.OPEN) & (case[last] == Case.OPEN), Case.OPEN, Case.CAPITAL)
    mention_case = np.select([lower, first == last], [Case.LOWER, case[first]], phrase_case)
    capital = (case == Case.CAPITAL) & stream.is_word
    beside_capital = capital[first - 1] | capital[last + 1]
    words = np.flatnonzero(stream.is_word & ((written == Case.LOWER) | (written == Case.OPEN)))
    return Mentions(
        stream.tokens,
        first,
        last,
        text=stream.text[first],
        passage=stream.passage[first],
        name=name,
        case=np.where(in_tag, Case.OPEN, mention_case),
        crowded=np.where(in_tag, (first == last) & (tag_starts < tag_ends), beside_capital & ~lower),
        short=(first == last) & (np.array([len(p) for p in stream.patterns])[stream.type[first]] <= 3),
        passage_words=np.bincount(stream.passage, stream.is_word)[stream.passage[first]],
        passage_capitals=np.bincount(stream.passage, capital)[stream.passage[first]],
        hashtag=np.where(in_tag, tag, -1),
        whole_hashtag=(first == tag_starts) & (last == tag_ends),
        hashtags=stream.hashtags,
        stems=pack(stream.passage[words], stream.stems[words]),
        stem_tokens=words,
    )


def respaced(names: Trie, letters: str) -> str | None:
    """The name that has these folded letters, with spaces anywhere: "hiphop" gives "hip hop ". Fewest words win."""
    beginnings = [""] if len(letters) <= MAX_JOINED_LENGTH else []
    for letter in letters:
        longer = (beginning + gap + letter for beginning in beginnings for gap in ("", " "))
        beginnings = [beginning for beginning in longer if next(names.iterkeys(beginning), None)]
    return min((name + " " for name in beginnings if name + " " in names), key=len, default=None)


class _Stream:
    """The tokens of all texts, with an END after each text, and what is known of each token."""

    def __init__(self, names: Trie, texts: Sequence[str]) -> None:
        self.names = names
        self.tokens: list[str] = []
        self.hashtags: list[tuple[int, str]] = []
        self.tag_starts: list[int] = []
        self.tag_ends: list[int] = []
        ends = [0]
        for number, text in enumerate(texts):
            if "#" in text:
                self._add_with_hashtags(number, text)
            else:
                self.tokens += TOKEN.findall(text)
            self.tokens.append(END)
            ends.append(len(self.tokens))
        self.text = np.repeat(np.arange(len(texts)), np.diff(ends))
        self.passage = np.cumsum((np.arange(len(self.tokens)) - np.array(ends)[self.text]) % PASSAGE_TOKENS == 0)

        numbers: dict[str, int] = defaultdict(count().__next__)
        self.type = np.fromiter(map(numbers.__getitem__, self.tokens), np.int64, len(self.tokens))
        self.patterns, *traits = zip(*map(_traits, numbers), strict=True)
        self.role, self.written, self.prints, self.stems = (np.array(trait)[self.type] for trait in traits)
        self.is_word = self.role == Role.WORD

    def _add_with_hashtags(self, number: int, text: str) -> None:
        for token in TOKEN.findall(text):
            if "#" in token and HASHTAG.fullmatch(tag := token.lstrip()):
                words = split_hashtag(tag)
                if whole := respaced(self.names, "".join(map(plain, words))):
                    words = whole.split()
                self.hashtags.append((number, tag))
                self.tag_starts.append(len(self.tokens) + 1)
                self.tag_ends.append(len(self.tokens) + len(words))
                self.tokens += [END, *words, END]
            else:
                self.tokens.append(token)

    def longest_names(self, openings: Array) -> tuple[Array, Array, Array]:
        """(first token, last token, name) of the longest name at each word, but for those inside a longer one."""
        spoken = np.flatnonzero(np.array([bool(pattern) for pattern in self.patterns])[self.type])
        types = self.type[spoken]
        name = np.array([self.names.get(pattern, -1) for pattern in self.patterns])[types]
        last = np.arange(len(spoken))

        # Asking the trie is the dear step, so ask only where two words open a name.
        pairs = opening(self.prints[spoken[:-1]], self.prints[spoken[1:]])
        patterns = np.array(self.patterns, object)[types].tolist()
        for start in np.flatnonzero(openings[np.searchsorted(openings, pairs)] == pairs).tolist():
            if found := self.names.prefixes("".join(patterns[start : start + MAX_NAME_TOKENS])):
                name[start] = self.names[found[-1]]
                last[start] += found[-1].count(" ") - 1

        first = np.flatnonzero((name >= 0) & self.is_word[spoken])
        first = first[np.diff(np.maximum.accumulate(last[first]), prepend=-1) > 0]
        return spoken[first], spoken[last[first]], name[first]

    def telling_cases(self) -> Array:
        """How each token is written, but OPEN wherever a capital was to be expected anyway."""
        capital = self.is_word & ((self.written == Case.CAPITAL) | (self.written == Case.UPPER))
        cased = self.is_word & (self.written != Case.OPEN)
        headline = np.bincount(self.text, capital) > TITLE_SHARE * np.bincount(self.text, cased)
        shout = np.bincount(self.text, self.written == Case.UPPER) > TITLE_SHARE * np.bincount(self.text, cased)
        opens_sentence = np.roll(self.role, 1) >= Role.STOP
        expected = np.where(self.written == Case.UPPER, shout[self.text], opens_sentence | headline[self.text])
        return np.where(capital & expected, Case.OPEN, self.written)


@lru_cache(maxsize=1 << 17)
def _traits(token: str) -> tuple[str, int, int, int, int]:
    """(pattern, role, case, fingerprint, stem)"""
    word = token.lstrip() or END
    if word in ("&", "&amp;"):
        return "and ", Role.PAUSE.value, Case.OPEN.value, fingerprint("and"), 0
    if WORD.fullmatch(word) and (folded := plain(word)):
        case = Case.OPEN if len(word) == 1 and word.isupper() else case_of(word)
        return folded + " ", Role.WORD.value, case.value, fingerprint(folded), stem(folded)
    if word == END or ADDRESS.fullmatch(word):
        return BARRIER, Role.BARRIER.value, Case.OPEN.value, 0, 0
    return "", (Role.PAUSE if word in ",'’-/(;" else Role.STOP).value, Case.OPEN.value, 0, 0
