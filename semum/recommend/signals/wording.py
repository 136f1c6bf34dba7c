"""Whether a reader would find two items worded alike. Ranking also counts "the" and runs of letters; reasons do not."""

from collections import Counter
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from semum.recommend.signals.arrays import Array, largest
from semum.recommend.signals.history import Person
from semum.recommend.signals.terms import Items

if TYPE_CHECKING:
    from semum.linking.frequency import Frequencies

COMPARED = 3  # of the person's items, the most alike
STEM = 6  # letters in which two forms of a word agree


def worded_alike(person: Person, items: Array, likeness: Array) -> Array:
    """Keeps each item's likeness only to those of the person's items with which it shares a telling word."""
    pairs = [(row, own) for row, each in enumerate(likeness) for own in largest(each, COMPARED)]
    positions = np.union1d(items, person.items[[own for _, own in pairs]])
    words = dict(zip(positions, Items(person.model, positions).readable_words(), strict=True))
    stems = {item: {word.removesuffix("s")[:STEM]: word for word in own} for item, own in words.items()}
    kept = np.zeros_like(likeness)
    for row, own in pairs:
        ours, theirs = stems[items[row]], stems[person.items[own]]
        if any(_english().rarity(ours[stem]) and _english().rarity(theirs[stem]) for stem in ours.keys() & theirs):
            kept[row, own] = likeness[row, own]
    return kept


@cache
def _english() -> "Frequencies":
    from semum.linking.frequency import Frequencies

    return Frequencies(Counter(en=1))
