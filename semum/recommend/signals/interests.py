"""The cosine of each item with the person's semantic profile, under the request's model options."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

from semum.recommend.reasons import shared_interests
from semum.recommend.signals.base import Changes, Reading
from semum.recommend.signals.history import Person
from semum.recommend.vectors import ItemVectors


@dataclass
class Interests:
    name: ClassVar[str] = "interests"

    is_crowd: bool

    @property
    def weights(self) -> Mapping[str, float]:
        """Outside a crowd, what others do says little, and the profile leads."""
        return {"cosine": 0.4 if self.is_crowd else 1.0}

    def moved(self, changes: Changes) -> Self:
        return self

    def read(self, person: Person) -> Reading:
        model, user, frequencies = person.model, person.user, person.frequencies
        profile = model.profiles([user], frequencies)
        cosines = ItemVectors.of(model).cosines(profile, model.rarity)[0]
        return Reading(
            [cosines],
            lambda items: [cosines[items]],
            lambda items: shared_interests(model, user, frequencies, profile, 0, items.tolist()),
        )
