"""Builds the name index from plain rows. The same rows give the same index in any order."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat

import numpy as np
from marisa_trie import Trie

from semum.linking.arrays import Array, bounds_of, distinct_pairs, pack, rows
from semum.linking.frequency import Frequencies
from semum.linking.index import SENSE, Kind, NameIndex
from semum.linking.keys import fold
from semum.linking.names import Name, common_heads, names_of, qualifier_of
from semum.linking.words import WORD, fingerprint, opening, pattern, plain, stem
from semum.store.names import last_part

MAX_NAME_LENGTH = 200
MAX_DESCRIPTION_LENGTH = 300
MAX_SENSES = 32  # of one name; the surest and best known are kept
BORROWED_CLUE_SHARE = 0.2

Texts = Mapping[int, list[str]]


@dataclass
class Knowledge:
    """What the index is made from. Texts are rows of (concept, text, language)."""

    labels: Sequence[tuple[str, str, str]] = ()
    aliases: Sequence[tuple[str, str, str]] = ()
    descriptions: Sequence[tuple[str, str, str]] = ()
    relations: Iterable[tuple[str, str]] = ()
    matches: Iterable[tuple[str, str]] = ()  # a concept, and one of another scheme that means nearly the same
    groups: Collection[str] = ()  # categories and classes
    others: Iterable[str] = ()  # concepts that no other row names
    hidden: Iterable[str] = ()  # what is no topic at all, such as a property
    merges: Mapping[str, str] = field(default_factory=dict)
    popularity: Mapping[str, float] = field(default_factory=dict)  # counts from a larger source, added to degrees


def build_index(knowledge: Knowledge) -> NameIndex:
    ends = list(chain.from_iterable(knowledge.relations))
    described = (row[0] for row in chain(knowledge.labels, knowledge.aliases, knowledge.descriptions))
    named = {*ends, *described, *knowledge.groups, *knowledge.others, *knowledge.merges.values()}
    iris = sorted(named.difference(knowledge.merges, knowledge.hidden))
    numbers = {iri: number for number, iri in enumerate(iris)}
    numbers |= {alias: numbers[iri] for alias, iri in knowledge.merges.items() if iri in numbers}
    titles = list(map(last_part, iris))
    # What a merged IRI was called is an alias. A redirect's title is such a name; a Wikidata number is none.
    merged = knowledge.merges
    former = [row for row in knowledge.labels if row[0] in merged]
    former += [(iri, last_part(iri), "") for iri in merged if "/resource/" in iri]
    labels = _by_concept((row for row in knowledge.labels if row[0] not in merged), numbers)
    aliases = _by_concept([*knowledge.aliases, *former], numbers)
    descriptions = _by_concept(knowledge.descriptions, numbers)

    sources, targets = np.fromiter(map(numbers.get, ends, repeat(-1)), np.int64, len(ends)).reshape(-1, 2).T
    real = (sources >= 0) & (targets >= 0) & (sources != targets)
    sources, targets = distinct_pairs(sources[real], targets[real])
    degrees = np.bincount(np.concatenate([sources, targets]), minlength=len(iris)).astype(float)
    for iri in sorted(knowledge.popularity.keys() & numbers.keys()):
        degrees[numbers[iri]] += knowledge.popularity[iri]
    fame = np.log1p(degrees) + np.log1p([len(aliases.get(concept, ())) for concept in range(len(iris))]) / 2
    fame -= fame.mean() if iris else 0
    upward = fame[sources] <= fame[targets]
    lesser, greater = distinct_pairs(np.where(upward, sources, targets), np.where(upward, targets, sources))

    categories = {concept for concept, iri in enumerate(iris) if "/Category:" in iri}
    is_group = np.zeros(len(iris), bool)
    is_group[[*categories, *{numbers[iri] for iri in knowledge.groups if iri in numbers} - descriptions.keys()]] = True
    stand_ins = np.arange(len(iris))
    for iri, match in sorted(knowledge.matches):
        if iri in numbers and match in numbers:
            stand_ins[numbers[iri]] = numbers[match]
    patterns, senses = _senses(titles, labels, aliases, categories)
    trie = Trie(patterns)
    names, senses = _ranked(
        np.fromiter(map(trie.key_id, patterns), np.int64, len(patterns)), senses, fame, stand_ins, is_group
    )

    frequencies = Frequencies(Counter(language for _, _, language in knowledge.labels))
    encoded = [iri.encode() for iri in iris]
    return NameIndex(
        trie,
        *_name_traits(trie, frequencies, labels, descriptions),
        bounds_of(names, len(trie)),
        senses,
        np.cumsum([0, *map(len, encoded)]),
        np.frombuffer(b"".join(encoded), np.uint8),
        fame,
        np.searchsorted(np.sort(-fame), -fame, side="right").astype(np.int32),
        bounds_of(lesser, len(iris)),
        greater.astype(np.int32),
        *_clues(titles, descriptions, sources, targets, frequencies),
    )


def _by_concept(texts: Iterable[tuple[str, str, str]], numbers: Mapping[str, int]) -> Texts:
    by_concept = defaultdict(list)
    for iri, text, _ in texts:
        if iri in numbers and (text := " ".join(text[:MAX_DESCRIPTION_LENGTH].split())):
            by_concept[numbers[iri]].append(text)
    return {concept: sorted(set(texts)) if len(texts) > 1 else texts for concept, texts in by_concept.items()}


def _senses(titles: Sequence[str], labels: Texts, aliases: Texts, categories: set[int]) -> tuple[list[str], Array]:
    """Every name of every concept, and beside each name its sense."""
    called = (labels.get(concept, [title]) for concept, title in enumerate(titles) if concept not in categories)
    heads = common_heads(list(chain.from_iterable(called)), titles)
    patterns, senses = [], []
    for concept, title in enumerate(titles):
        names = names_of(title, labels.get(concept, ()), aliases.get(concept, ()), heads)
        if concept in categories:
            names = (Name(text, Kind.GROUP, case) for text, kind, case in names if kind <= Kind.TITLE)
        qualifier = qualifier_of(title)
        for text, kind, case in names if qualifier != "disambiguation" else ():
            if len(text) <= MAX_NAME_LENGTH and (words := pattern(text)):
                patterns.append(words)
                senses.append((concept, kind, case, bool(qualifier), fingerprint(fold(text))))
    return patterns, np.array(senses, SENSE)


def _ranked(names: Array, senses: Array, fame: Array, stand_ins: Array, is_group: Array) -> tuple[Array, Array]:
    """The senses worth keeping, by name and best first. Under a name that both have, a concept yields to its
    match, and a group to a plain concept."""
    concepts, kinds = senses["concept"], senses["kind"]
    matched = np.flatnonzero(stand_ins[concepts] != concepts)
    matched = matched[np.isin(pack(names[matched], stand_ins[concepts[matched]]), pack(names, concepts))]
    concepts[matched] = stand_ins[concepts[matched]]
    primary = (kinds <= Kind.TITLE) & ~senses["qualified"] & ~is_group[concepts]
    order = np.lexsort(
        (senses["qualified"], senses["case"], senses["spelling"], concepts, -fame[concepts], kinds, names)
    )
    order = order[(~is_group[concepts] | ~np.isin(names, names[primary]))[order]]
    order = order[np.arange(len(order)) - np.searchsorted(names[order], names[order]) < MAX_SENSES]
    return names[order], senses[order]


def _name_traits(
    trie: Trie, frequencies: Frequencies, labels: Texts, descriptions: Texts
) -> tuple[Array, Array, Array]:
    """(commonness, capitals, openings)"""
    commonness, capitals = np.zeros(len(trie), np.float32), np.zeros(len(trie), np.int32)
    openings = {np.iinfo(np.int64).max}  # so that a search never falls off the end
    for name, number in trie.iteritems():
        words = name.split()
        commonness[number] = frequencies.commonness(words)
        if len(words) > 1:
            openings.add(opening(fingerprint(words[0]), fingerprint(words[1])))
    # Descriptions are prose, so past their first word they show which words take a capital.
    prose = (WORD.findall(text)[1:] for texts in descriptions.values() for text in texts)
    phrases = (text.split() for texts in labels.values() for text in texts if " " in text)
    spellings = Counter(chain.from_iterable(prose))
    spellings.update(filter(str.islower, chain.from_iterable(phrases)))
    for word, count in spellings.items():
        if (number := trie.get(plain(word) + " ")) is not None and word.lower() != word.upper():
            capitals[number] += -count if word.islower() else count
    return commonness, capitals, np.sort(np.fromiter(openings, np.int64))


def _clues(
    titles: Sequence[str], descriptions: Texts, sources: Array, targets: Array, frequencies: Frequencies
) -> tuple[Array, Array, Array]:
    """(bounds, stems, weights) of the words in a concept's qualifier and description, and of those that are usual in
    the descriptions of what points at it: "quarterback" for a team. A rarer word weighs more."""
    weights: dict[int, float] = {}
    pairs = []
    for concept, title in enumerate(titles):
        if text := " ".join([qualifier_of(title), *descriptions.get(concept, ())]).strip():
            for word in map(plain, WORD.findall(text)):
                if weight := frequencies.rarity(word):
                    clue = stem(word)
                    weights[clue] = min(weight, weights.get(clue, 1))
                    pairs.append((concept, clue))
    concepts, clues = distinct_pairs(*np.array(pairs, np.int64).reshape(-1, 2).T)

    bounds = bounds_of(concepts, len(titles))
    edge, positions = rows(bounds, sources)
    lenders = np.bincount(targets, np.diff(bounds)[sources] > 0, len(titles))
    offered, times = np.unique(pack(targets[edge], clues[positions]), return_counts=True)
    borrowers, borrowed = np.divmod(
        offered[times >= np.maximum(2, BORROWED_CLUE_SHARE * lenders[offered >> 32])], 1 << 32
    )
    concepts, clues = distinct_pairs(np.concatenate([concepts, borrowers]), np.concatenate([clues, borrowed]))
    return (
        bounds_of(concepts, len(titles)),
        clues.astype(np.uint32),
        np.array([weights[c] for c in clues.tolist()], np.float32),
    )
