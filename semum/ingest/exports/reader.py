"""From a folder, an archive or a single file to the records of every export in it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from semum.errors import BadOption, Fault, Refused, TooLarge
from semum.ingest.exports import archives
from semum.ingest.exports.archives import Member
from semum.ingest.exports.export import Export
from semum.ingest.exports.recognise import SERVICES, Sort, may_open, recognise_file, recognise_members
from semum.ingest.exports.service import Evidence
from semum.ingest.records import Activity, Input, Item, Notes, ReadOptions, Records
from semum.settings import Limits
from semum.store.names import digest

# The most that all records of one kind in an export weigh together, so that no kind drowns the others.
KIND_BUDGET = 100.0
MAX_TEXT = 20_000
MAX_NAME = 2_000


def read_export(input: Input | Path, options: ReadOptions, notes: Notes, limits: Limits) -> Records | None:
    """The records of a folder, an archive or an export's file. None if it is some other file."""
    if isinstance(input, Path):
        return _guarded(str(input), _read_members(str(input), archives.folder_members(input), options, notes, limits))
    with input.open() as stream:
        start = stream.read(512)
    if archives.is_zip(start) or archives.is_tar(start):
        return _guarded(input.name, _read_archive(input, archives.is_zip(start), options, notes, limits))
    if sort := recognise_file(input, options.encoding):
        return _guarded(input.name, _read(input.name, [(sort, Member(input.name, 0, input))], options, notes, limits))
    return None


def _guarded(name: str, records: Records) -> Records:
    try:
        yield from records
    except Refused as refusal:
        yield from refusal.faults
    except archives.DAMAGE as error:
        yield Fault(f"The archive is damaged or cut short ({error}). Download it again.", name)


def _read_archive(input: Input, is_zip: bool, options: ReadOptions, notes: Notes, limits: Limits) -> Records:
    if is_zip:
        with archives.zip_members(input) as members:
            yield from _read_members(input.name, members, options, notes, limits)
    else:
        yield from _read_members(input.name, archives.tar_members(input, may_open, limits), options, notes, limits)


def _read_members(name: str, members: list[Member], options: ReadOptions, notes: Notes, limits: Limits) -> Records:
    if any(member.path in ("xl/workbook.xml", "content.xml") for member in members):
        yield Fault("This is a workbook, not a table in text. Save the table as CSV (UTF-8).", name)
    elif found := list(recognise_members(members, options.encoding, notes)):
        yield from _read(name, found, options, notes, limits)
    else:
        services = ", ".join(service.source for service in SERVICES)
        advice = f"No export that SemUM can read is in it ({services}). Tables and RDF are imported file by file."
        yield Fault(" ".join([*notes.warnings, advice]), name)


def _read(name: str, found: list[tuple[Sort, Member]], options: ReadOptions, notes: Notes, limits: Limits) -> Records:
    advice = list(dict.fromkeys(sort.signature.advice for sort, _ in found if sort.signature.advice))
    files: dict[str, dict[str, list[Input]]] = defaultdict(lambda: defaultdict(list))
    for sort, member in found:
        if not sort.signature.advice:
            files[sort.service.source][sort.role].append(member.input)
    if not files:
        yield Fault(" ".join(advice), name)
    notes.warnings.extend(advice)
    for service in SERVICES:
        if service.source in files:
            export = Export(service, files[service.source], options, notes, limits.export_file_bytes)
            yield from _records(name, export)


def _records(name: str, export: Export) -> Records:
    service, options = export.service, export.options
    if service.weights and not options.user:
        raise BadOption(f"{name} holds an export of {service.source}. Say whose it is with --user.")
    latest: dict[tuple[str, str], Evidence] = {}
    for record in service.read(export):
        if isinstance(record, Item):
            export.notes.read[f"{service.source} item"] += 1
            yield Item(record.id, record.label[:MAX_NAME], (), _names(record.keywords), _text(record.text))
        else:
            latest[record.kind, record.key] = record
    counts = Counter(kind for kind, _ in latest)
    export.notes.read.update({f"{service.source} {kind}": count for kind, count in counts.items()})
    weights = {kind: min(service.weights[kind], KIND_BUDGET / count) for kind, count in counts.items()}
    user, source = options.user or "", options.source or service.source
    for evidence in latest.values():
        id = f"{service.source}-{evidence.kind}-{digest(evidence.key)}"
        keywords, text, item = _names(evidence.keywords), _text(evidence.text), evidence.item[:MAX_NAME]
        if not evidence.strength:
            export.skip("rated low or given up")
        elif not (keywords or text or item):
            export.skip("without words")
        else:
            weight = weights[evidence.kind] * evidence.strength
            yield Activity(user, source, item, (), keywords, text, evidence.time, weight, id)


def _names(keywords: Iterable[str]) -> tuple[str, ...]:
    names = (normalize("NFC", keyword[:MAX_NAME // 4]).strip() for keyword in keywords)
    return tuple(dict.fromkeys(filter(None, names)))


def _text(text: str) -> str:
    return normalize("NFC", text[:MAX_TEXT]).strip()
