"""Scores the senses of each mention against each other, and against the mention meaning none of them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semum.linking.arrays import Array, firsts, join, pack, rows, runs
from semum.linking.index import Kind, NameIndex
from semum.linking.mentions import Mentions
from semum.linking.words import Case

TYPICAL_WORDS = 15
LENGTH_RANGE = (0.6, 2.0)  # in typical texts; outside it, length makes no further difference
NOUN_ALLOWANCE = 0.7  # the name of a common noun is an everyday word by nature
RELATIVE_SHARE = 0.3  # of a sense's standing: a little known sole bearer of a name is still its bearer
HOPELESS = -4.0  # context hardly ever saves such a candidate, and looking costs time


@dataclass(frozen=True)
class Weights:
    """Log-odds against no link. docs/linking.md explains each, and says what they were developed on."""

    base: float = 1.5
    fame: float = 0.6
    doubt: float = -0.75
    partial: float = -2.5
    miscased: float = -3.25
    common: float = -1.4
    crowded: float = -5.5
    aside: float = -3.5
    length: float = -2.75
    coherence: float = 6.0
    description: float = 7.0


class Choices(NamedTuple):
    """Candidates, by mention and best first. A positive score beats leaving the mention unlinked."""

    mention: Array
    concept: Array
    score: Array
    confidence: Array

    def winners(self) -> Array:
        best = firsts(self.mention)
        return best[self.score[best] > 0]


def choose(index: NameIndex, mentions: Mentions, weights: Weights) -> Choices:
    mention, concept, score = _candidates(index, mentions, weights)
    score += weights.description * _described(index, mentions, mention, concept)
    belief = np.cbrt(_shares(mention, score))  # raised, so that two doubtful mentions can carry each other
    score += weights.coherence * _coherence(index, mentions.passage[mention], mentions.name[mention], concept, belief)
    order = np.lexsort((-score, mention))
    return Choices(mention[order], concept[order], score[order], _shares(mention, score)[order])


def _shares(mention: Array, score: Array) -> Array:
    odds = np.exp(score)
    shares: Array = odds / (1 + np.bincount(mention, odds))[mention]
    return shares


def _candidates(index: NameIndex, mentions: Mentions, weights: Weights) -> tuple[Array, Array, Array]:
    """Each mention's concepts, scored on the name and on how it is written."""
    mention, positions = rows(index.sense_bounds, mentions.name)
    senses = index.senses[positions]
    concept, kind, expected = senses["concept"], senses["kind"], senses["case"]
    written, tagged = mentions.case[mention], mentions.whole_hashtag[mention]
    one_word, ordinary = (mentions.first == mentions.last)[mention], index.ordinary[mentions.name][mention]

    proper = (expected == Case.CAPITAL) | (expected == Case.UPPER)
    miscased = ~tagged & np.where(expected == Case.UPPER, written != Case.UPPER, proper & (written == Case.LOWER))
    stands_out = tagged | (~miscased & (written != Case.LOWER) & ~ordinary)
    stands_out |= np.where(expected == Case.OPEN, Case.CAPITAL, expected) == np.where(
        written == Case.LOWER, -1, written
    )
    noun = ~stands_out & ~proper
    headword = noun & ((kind == Kind.LABEL) | (kind == Kind.TITLE) | (kind == Kind.GROUP))

    partial = weights.partial * ((kind == Kind.PART) + 1.5 * (kind == Kind.CLIPPED))
    indirect = (kind == Kind.ALIAS).astype(int) + (senses["qualified"] | (kind == Kind.BARE))
    prior = weights.fame * index.fame[concept] + weights.doubt * indirect + partial
    rivals = np.bincount(mention, np.exp(prior - np.maximum.reduceat(partial, firsts(mention))[mention]))
    commonness = np.maximum(0, index.commonness[mentions.name][mention] - NOUN_ALLOWANCE * headword)
    length = np.log(np.clip(mentions.passage_words / TYPICAL_WORDS, *LENGTH_RANGE))
    score = (
        weights.base
        + prior
        - RELATIVE_SHARE * np.log(rivals)[mention]
        + weights.doubt * mentions.short[mention]
        + weights.miscased * miscased * np.where(one_word, 1, 0.5)
        + weights.common * commonness * np.where(stands_out, np.where(written == Case.OPEN, 1.4, 1), 2.2)
        + weights.crowded * mentions.crowded[mention]
        + weights.aside * noun * np.log(np.maximum(1, mentions.passage_capitals))[mention]
        + weights.length * length[mention] * np.where(one_word, 1, 0.5)
    )

    hopeful = np.flatnonzero((score > HOPELESS) & ~(miscased & (kind == Kind.PART)))
    keys = pack(mention, concept)[hopeful]
    order = np.lexsort((-score[hopeful], keys))
    best = hopeful[order[firsts(keys[order])]]
    return mention[best], concept[best], score[best]


def _described(index: NameIndex, mentions: Mentions, mention: Array, concept: Array) -> Array:
    """From 0 to 1: the weight of a candidate's clues that occur in the passage, outside the mention."""
    candidate, positions = rows(index.clue_bounds, concept)
    clue, word = join(pack(mentions.passage[mention][candidate], index.clues[positions]), mentions.stems)
    token, at = mentions.stem_tokens[word], mention[candidate[clue]]
    clue = clue[(token < mentions.first[at]) | (token > mentions.last[at])]
    clue = clue[firsts(clue)]
    weight: Array = np.minimum(1, np.bincount(candidate[clue], index.clue_weights[positions[clue]], len(concept)))
    return weight


def _coherence(index: NameIndex, passage: Array, name: Array, concept: Array, belief: Array) -> Array:
    """The belief in other names of the passage that mean this concept or its neighbour (up to 1), or that share a
    neighbour with it (up to 1 more). A name that is repeated counts once."""
    order = np.lexsort((-belief, concept, pack(passage, name)))
    reading = runs(passage[order], name[order], concept[order])
    passage, name, concept, belief = (column[order[firsts(reading)]] for column in (passage, name, concept, belief))

    candidate, positions = rows(index.neighbour_bounds, concept)
    neighbour = index.neighbours[positions]
    keys, neighbour_keys = pack(passage, concept), pack(passage[candidate], neighbour)
    edge, greater = join(neighbour_keys, keys)
    same, twin = join(keys, keys)
    supported = np.concatenate([candidate[edge], greater, same])
    supporter = np.concatenate([greater, candidate[edge], twin])
    other = name[supported] != name[supporter]
    direct = np.zeros(len(concept))
    np.maximum.at(direct, supported[other], belief[supporter[other]])

    by_neighbour = np.argsort(neighbour_keys, kind="stable")
    candidate, neighbour, neighbour_keys = (column[by_neighbour] for column in (candidate, neighbour, neighbour_keys))
    everyone, own = runs(neighbour_keys), runs(neighbour_keys, name[candidate])
    others = np.bincount(everyone, belief[candidate])[everyone] - np.bincount(own, belief[candidate])[own]
    shared = np.bincount(candidate, others / (1 + np.maximum(0, index.fame[neighbour])), len(concept))

    support = np.empty(len(order))
    support[order] = (direct + np.minimum(1, shared))[reading]
    return support
