"""Questions whose answers are concepts. Each answer is a path that ends at its concept."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from semum.knowledge.domains import Domain, all_domains, domains_of
from semum.store.vocabulary import SU
from semum.traversal.network import Mask
from semum.traversal.scope import Scope
from semum.traversal.walk import Walk

Paths = Iterator[list[int]]


def nearest(walk: Walk, wanted: Mask, first: int, last: int, by_paths: bool = False) -> Iterator[int]:
    """The wanted nodes from `first` to `last` steps away, nearest first. Ties go by id, after `paths` if asked."""
    for level in walk.levels(last):
        if walk.depth >= first:
            nodes = level[wanted[level]]
            yield from nodes[np.lexsort([walk.scope.network.id_order[nodes], -walk.paths[nodes] * by_paths])].tolist()


def concepts_in(scope: Scope, domain: Domain | None) -> Mask:
    return scope.network.within(domain) if domain else ~scope.network.is_person


def related(scope: Scope, topic: str, domain: Domain | None, by_paths: bool) -> Paths:
    """In the domain or, without one, in any known domain but the topic's top one."""
    network, start = scope.network, scope.network.number(topic)
    wanted = concepts_in(scope, domain) & ~network.is_vague
    if domain is None:
        general = next(each for each in all_domains(scope.snapshot) if each.node == SU.GeneralDomain)
        wanted &= ~network.within(domains_of(scope.snapshot, [topic])[topic][0]) & ~network.within(general)
    walk = Walk(scope, [] if start is None else [start])
    return map(walk.path, nearest(walk, wanted, 1, scope.settings.max_steps, by_paths))


class Suggester:
    """One method for each kind of suggestion."""

    def __init__(self, scope: Scope, domain: Domain | None, by_paths: bool, seed: int | None) -> None:
        self.scope, self.domain, self.by_paths, self.seed = scope, domain, by_paths, seed
        self.wanted = concepts_in(scope, domain) & ~scope.network.is_vague & ~scope.direct

    def detailed(self) -> Paths:
        scope, walk = self.scope, Walk(self.scope, [self.scope.me], follows=False)
        nodes = np.fromiter(nearest(walk, self.wanted, 2, 2), np.int64)
        frequency = np.zeros(scope.network.size)
        frequency[scope.interests] = scope.frequencies
        summed = scope.network.relations[nodes] @ frequency
        return map(walk.path, nodes[np.lexsort([-summed, -walk.paths[nodes]])].tolist())

    def random(self) -> Paths:
        walk = Walk(self.scope, [self.scope.me])
        nodes = np.fromiter(nearest(walk, self.wanted, 1, self.scope.settings.max_steps), np.int64)
        return map(walk.path, np.random.default_rng(self.seed).permutation(nodes).tolist())

    def popular(self) -> Paths:
        """A domain that is asked for replaces the top ones, and somebody who has none is offered all."""
        top = [] if self.domain else [self.scope.network.within(domain) for domain in self._top_domains()]
        return self._nearest(self.wanted & np.any(top, 0) if top else self.wanted, 1, self.scope.settings.max_steps)

    def far(self) -> Paths:
        return self._nearest(self.wanted, *self.scope.settings.far_steps)

    def _nearest(self, wanted: Mask, first: int, last: int) -> Paths:
        walk = Walk(self.scope, [self.scope.me])
        return map(walk.path, nearest(walk, wanted, first, last, self.by_paths))

    def _top_domains(self) -> list[Domain]:
        """Those that `semum domains` lists first, but for the general one."""
        scope, named = self.scope, [each for each in all_domains(self.scope.snapshot) if each.node != SU.GeneralDomain]
        weights = scope.model.profiles([scope.user or ""]).toarray()[0, scope.holding["topic"]]
        share = {domain: weights[scope.network.within(domain, top=True)[scope.interests]].sum() for domain in named}
        ranked = sorted(filter(share.get, named), key=lambda domain: (-share[domain], domain.name))
        return list(islice(ranked, scope.settings.top_domains))
