"""Writes a batch into a draft, leaving alone what is there already."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from pyoxigraph import Literal, NamedNode, Quad

from semum import progress
from semum.errors import NotFound, did_you_mean
from semum.ingest.batch import Batch, declares
from semum.ingest.describe import activity_properties, context_properties, item_properties
from semum.ingest.records import Activity, Item
from semum.ingest.restating import remove_outdated
from semum.ingest.simplices import changed_sessions, session_statements
from semum.linking.annotate import Annotator
from semum.linking.keys import fold
from semum.store import people
from semum.store.snapshot import Draft, Statement
from semum.store.vocabulary import RDF, SIOC, SU


@dataclass
class Written:
    """How many records of each kind were new or changed, and the ids of the people and items that changed."""

    activities: int = 0
    follows: int = 0
    sessions: int = 0
    users: set[str] = field(default_factory=set)
    items: set[str] = field(default_factory=set)

    @property
    def records(self) -> int:
        return self.activities + self.follows + self.sessions + len(self.items)


def write_batch(draft: Draft, batch: Batch) -> Written:
    writer = _Writer(draft, batch)
    writer.written.users |= remove_outdated(draft, batch)
    draft.add(writer.statements(batch))
    return writer.written


def remove_items(draft: Draft, ids: Iterable[str]) -> None:
    """Their descriptions stay, so that past activities on them still count."""
    for id in dict.fromkeys(ids):
        item = draft.names.item(id)
        if Quad(item, RDF.type, SU.Item, SU.catalogue) not in draft.rdf:
            known = (draft.names.id_of(each.value) for each in draft.subjects(RDF.type, SU.Item, SU.catalogue))
            raise NotFound(f"The catalogue has no item {id!r}; nothing was removed.{did_you_mean(id, known)}")
        draft.set(item, RDF.type, SU.RemovedItem, SU.catalogue)


class _Writer:
    def __init__(self, draft: Draft, batch: Batch) -> None:
        self.draft = draft
        self.names = draft.names
        posts = (activity.text for filed in batch.activities.values() for activity in filed.values())
        self.annotator = Annotator(draft, upcoming=chain((item.text for item in batch.items.values()), posts))
        self.written = Written()

    def statements(self, batch: Batch) -> Iterator[Statement]:
        graphs = {*batch.activities, *batch.follows, *batch.sessions}
        known_graphs = {
            filed
            for filed in graphs
            if Quad(self.names.partial_profile(*filed), RDF.type, SU.PartialProfile, SU.registry) in self.draft.rdf
        }
        mentioned = batch.users.union(*batch.follows.values())
        for user in [user for user in mentioned if not people.is_known(self.draft, user)]:
            self.written.users.add(user)
            yield from people.registration(self.draft, user)
        for filed in graphs - known_graphs:
            yield from people.partial_registration(self.draft, *filed)
        for item in progress.track(batch.items.values(), "Storing items", len(batch.items)):
            yield from self._item(item)
        for filed, activities in progress.track(batch.activities.items(), "Storing activities", len(batch.activities)):
            yield from self._activities(activities, self.names.partial_profile(*filed), filed in known_graphs)
        for context in {each.context for filed in batch.activities.values() for each in filed.values() if each.context}:
            node = self.names.context(context)
            if Quad(node, RDF.type, SU.Context, SU.contexts) not in self.draft.rdf:
                yield from ((node, name, value, SU.contexts) for name, value in context_properties(context))
        for filed, sessions in progress.track(batch.sessions.items(), "Storing sessions", len(batch.sessions)):
            if changed := changed_sessions(self.draft, *filed, sessions.values()):
                self.written.sessions += len(changed)
                yield from session_statements(self.draft, *filed, changed)
        for (user, source), followed in batch.follows.items():
            graph = self.names.partial_profile(user, source)
            for other in followed:
                follow = self.names.person(user), SIOC.follows, self.names.person(other), graph
                mark = follow[0], SU.selfDeclaredFollow, follow[2], graph
                if Quad(*follow) not in self.draft.rdf:
                    self.written.follows += 1
                    yield from [follow, mark] if batch.self_declared else [follow]
                elif not batch.self_declared and Quad(*mark) in self.draft.rdf:
                    self.written.users.add(user)
                    self.draft.remove([Quad(*mark)])

    def _item(self, item: Item) -> Iterator[Statement]:
        node, new = self.names.item(item.id), item_properties(item)
        old = list(self.draft.rdf.quads_for_pattern(node, None, None, SU.catalogue))
        if set(new) != {
            (quad.predicate, quad.object) for quad in old if quad.predicate not in (SU.linkedTopic, SU.link)
        }:
            self.written.items.add(item.id)
            self.draft.remove(old)
            yield from ((node, name, value, SU.catalogue) for name, value in new)
            yield from self.annotator.item(node, [*item.keywords], item.text, item.label, bool(item.topics))

    def _activities(self, activities: dict[str, Activity], graph: NamedNode, has_earlier: bool) -> Iterator[Statement]:
        for key, activity in activities.items():
            node = self.names.activity(key)
            if has_earlier and Quad(node, RDF.type, SU.Activity, graph) in self.draft.rdf:
                weight = None if activity.weight is None else Literal(float(activity.weight))
                if not self.draft.set(node, SU.weight, weight, graph):
                    continue
            else:
                for name, value in activity_properties(self.names, activity):
                    yield node, name, value, graph
                yield node, SU.epoch, Literal(activity.time.timestamp() if activity.time else -math.inf), graph
                if declares(activity):
                    yield node, SU.declares, Literal(fold(activity.keywords[0])), graph
                if activity.keywords or activity.text:
                    yield from self.annotator.activity(node, activity.keywords, activity.text, graph)
            self.written.activities += 1
            self.written.users.add(activity.user)
