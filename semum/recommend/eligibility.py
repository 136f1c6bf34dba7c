"""Which items may be recommended to whom. Items are given by their positions in the catalogue."""

import logging
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from semum.knowledge.domains import domain_named, domains_of
from semum.profiles.model import Model

logger = logging.getLogger(__name__)


def candidate_mask(model: Model, candidates: Collection[str] | None, domain: str | None = None) -> NDArray[np.bool_]:
    positions = model.index.catalogue.positions
    mask = np.full(len(positions), candidates is None)
    mask[[positions[id] for id in candidates or () if id in positions]] = True
    if unknown := [id for id in candidates or () if id not in positions]:
        logger.warning(f"Left out candidates that are not in the catalogue: {len(unknown):,}, such as {unknown[0]!r}.")
    return mask if domain is None else mask & _in_domain(model, domain)


def _in_domain(model: Model, name: str) -> NDArray[np.bool_]:
    """The items with a topic in the domain."""
    catalogue, within = model.index.catalogue, domain_named(model.snapshot, name)
    if within not in catalogue.memo:
        numbers = {model.index.concepts[number]: number for number in np.unique(catalogue.topics.indices).tolist()}
        inside = [numbers[topic] for topic, own in domains_of(model.snapshot, numbers).items() if within in own]
        catalogue.memo[within] = catalogue.topics[:, inside].sum(axis=1) > 0
    return np.array(catalogue.memo[within])


def excluded(model: Model, users: Sequence[str]) -> list[list[int]]:
    """For each person, the items that they have acted on or muted."""
    return _items(model, "recommend/excluded", users)


def muted_items(model: Model, user: str) -> list[int]:
    return _items(model, "recommend/muted_items", [user])[0]


def _items(model: Model, rule: str, users: Sequence[str]) -> list[list[int]]:
    names, positions = model.snapshot.names, model.index.catalogue.positions
    barred: dict[object, list[int]] = {names.person(user): [] for user in users}
    for person, item in model.snapshot.select(rule, **model.plan.arguments, user=barred):
        if (position := positions.get(names.id_of(item.value))) is not None:
            barred[person].append(position)
    return [barred[names.person(user)] for user in users]
