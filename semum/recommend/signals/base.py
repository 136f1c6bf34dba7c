"""The interface of a signal."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

from semum.recommend.results import Reason
from semum.recommend.signals.arrays import Array
from semum.recommend.signals.history import Person
from semum.recommend.signals.terms import Items


@dataclass
class Reading:
    """What one signal makes of one person.

    Each of the `leads` scores the whole catalogue, and its best items are shortlisted. For some items, `measure` gives
    a row for each of the signal's `weights`, and `explain` gives each one's reasons.
    """

    leads: Sequence[Array]
    measure: Callable[[Array], Sequence[Array]]
    explain: Callable[[Array], Sequence[Sequence[Reason]]] = lambda items: [[] for _ in items]


@dataclass
class Changes:
    """For each item of today's catalogue, `origin` is its position when a signal was fitted, or -1.

    `edited` are the new and changed items.
    """

    origin: Array
    edited: Items


class Signal(Protocol):
    """A dataclass of arrays that its module fits to a `History`."""

    @property
    def name(self) -> str:
        """What its reasons are filed under. Signals may share a name; then the first that has a reason gives it."""

    @property
    def weights(self) -> Mapping[str, float]:
        """Its measures, and the weight of each before anything is learned."""

    def read(self, person: Person) -> Reading: ...

    def moved(self, changes: Changes) -> Self:
        """The signal for a changed catalogue."""
