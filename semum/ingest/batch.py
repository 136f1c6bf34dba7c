"""Reads and validates everything that one import brings, before anything is written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC
from pathlib import PurePath

from semum import progress
from semum.errors import FAULTS_SHOWN, Fault, Refused, TooLarge
from semum.ingest.context import Hierarchies
from semum.ingest.describe import describe
from semum.ingest.rdf import read_rdf
from semum.ingest.rdf_syntax import syntax_of
from semum.ingest.records import Activity, Follow, Input, Item, Notes, ReadOptions, Record, Records
from semum.ingest.screen import screen
from semum.ingest.searchlogs import is_search_log, read_search_log
from semum.ingest.sessions import Session
from semum.ingest.simplices import simplices
from semum.ingest.tables import read_table
from semum.store.names import Names, digest
from semum.store.snapshot import Snapshot
from semum.store.vocabulary import expand


@dataclass
class Batch:
    """Valid records. All but items are filed by user and source, activities and sessions also by their identity."""

    activities: dict[tuple[str, str], dict[str, Activity]] = field(default_factory=lambda: defaultdict(dict))
    follows: dict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))
    sessions: dict[tuple[str, str], dict[str, Session]] = field(default_factory=lambda: defaultdict(dict))
    items: dict[str, Item] = field(default_factory=dict)
    merged: int = 0
    notes: Notes = field(default_factory=Notes)

    @property
    def users(self) -> set[str]:
        """The people whose data this is."""
        return {user for user, _ in [*self.activities, *self.follows, *self.sessions]}

    def add(self, record: Record) -> None:
        """Of records with one identity, the last stands."""
        if isinstance(record, Activity):
            filed = self.activities[record.user, record.source]
            parts = [record._replace(keywords=(each,)) for each in record.keywords] if declares(record) else [record]
            for activity in parts:
                key = identity(activity)
                self.merged += key in filed
                filed[key] = activity
        elif isinstance(record, Session):
            sessions = self.sessions[record.user, record.source]
            self.merged += record.id in sessions
            sessions[record.id] = sessions[record.id].updated(record) if record.id in sessions else record
        elif isinstance(record, Follow):
            self.merged += record.follows in self.follows[record.user, record.source]
            self.follows[record.user, record.source].add(record.follows)
        else:
            earlier = self.items.get(record.id)
            if earlier and earlier._replace(line=None) != record._replace(line=None):
                self.notes.skipped["item described again by a later row (join its topics with | in one row)"] += 1
            else:
                self.merged += earlier is not None
            self.items[record.id] = record


def declares(activity: Activity) -> bool:
    """Keywords alone are declarations, one for each."""
    return not (activity.item or activity.topics or activity.text)


def identity(activity: Activity) -> str:
    """The same for two activities that differ only in weight."""
    user, source, item, topics, keywords, text, time, _, id, context, _ = activity
    instant = time and time.timestamp()
    return digest(repr((user, source, id, instant, item, text, sorted(context), sorted(topics), sorted(keywords))))


def prepare(snapshot: Snapshot, inputs: Iterable[Input | Iterable[Record]], options: ReadOptions) -> Batch:
    """Raises `Refused` unless all of it is valid."""
    batch, faults, names = Batch(), _Faults(), snapshot.names
    room = snapshot.settings.limits.import_records
    for name, records in _read(snapshot, inputs, options, batch.notes):
        count = 0
        for count, record in enumerate(progress.track(records, f"Reading {PurePath(name).name}"), 1):
            if count > room:
                limit = snapshot.settings.limits.import_records
                raise TooLarge(f"The import has more than {limit:,} records (limits.import_records). Split it.")
            if isinstance(record, Fault):
                faults.add(record)
                continue
            if isinstance(record, Activity) and record.context:
                context, wrong = Hierarchies.of(snapshot).settled(record.context)
                record = record._replace(context=context)
                for fault in wrong:
                    faults.add(replace(fault, file=name, line=record.line))
            if faults.check(names, record, name):
                batch.add(record)
        room -= count
        if not count and not batch.notes.skipped:
            faults.add(Fault("No activity, item or follow was found. Background facts go to `semum kb load`.", name))
    if faults.count:
        raise Refused(faults.first, faults.count)
    return batch


def _read(
    snapshot: Snapshot, inputs: Iterable[Input | Iterable[Record]], options: ReadOptions, notes: Notes
) -> Iterator[tuple[str, Records]]:
    """The name and records of each input. Exports are read last, and together."""
    from semum.ingest.exports.reader import Exports  # a dozen readers, which only an import needs

    with Exports(options, notes, snapshot.settings.limits) as exports:
        for input in inputs:
            if not isinstance(input, Input):
                yield "records", map(_tidy, input)
            elif exports.take(input):
                continue
            elif is_search_log(input, options):
                yield input.name, read_search_log(input, options, notes)
            elif syntax_of(input):
                yield input.name, read_rdf(input, options, notes, snapshot.names)
            else:
                yield input.name, read_table(input, options, notes)
        if exports.names:
            yield ", ".join(exports.names), exports.records()


def _tidy(record: Record) -> Record:
    """A record from a program, as a reader would yield it."""
    if isinstance(record, Follow | Session):
        return record
    topics, keywords = ([each] if isinstance(each, str) else each for each in (record.topics, record.keywords))
    record = record._replace(
        topics=tuple(dict.fromkeys(map(expand, topics))), keywords=tuple(dict.fromkeys(map(str.strip, keywords)))
    )
    if isinstance(record, Activity) and record.time and not record.time.tzinfo:
        return record._replace(time=record.time.replace(tzinfo=UTC))
    return record


class _Faults:
    """Counts all faults, and keeps the first."""

    def __init__(self) -> None:
        self.first: list[Fault] = []
        self.count = 0
        self._screen = screen()

    def add(self, fault: Fault) -> None:
        self.count += 1
        if len(self.first) < FAULTS_SHOWN:
            self.first.append(fault)

    def check(self, names: Names, record: Record, file: str) -> bool:
        """Whether the record is valid, and no fault came before it."""
        try:
            nodes = [*simplices(names, record)] if isinstance(record, Session) else [describe(names, record)]
        except ValueError as error:
            self.add(Fault(f"This cannot be written as RDF: {error}", file, record.line))
            return False
        for node, properties in nodes:
            count = self._screen.count(node, properties)
            if count and len(self.first) < FAULTS_SHOWN:
                self.first += [
                    replace(fault, file=file, line=record.line) for fault in self._screen.faults(node, properties)
                ]
            self.count += count
        for topic in () if isinstance(record, Follow | Session) else record.topics:
            if names.is_ours(topic) and not names.is_local_concept(topic):
                message = "A topic is a concept, not one of the store's own people, items or terms."
                self.add(Fault(message, file, record.line, "topic", topic))
        return not self.count
