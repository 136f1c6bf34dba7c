"""Commands that get data in."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from semum.cli.options import format_option, pass_semum, scheduler_option, together
from semum.cli.output import print_facts
from semum.cli.sources import show_read, show_summary
from semum.cli.terminal import counted, say

if TYPE_CHECKING:
    from semum.app import Semum
    from semum.app.data import ImportReport

files_argument = click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
import_options = together(
    files_argument,
    click.option("--user", metavar="ID", help="Whose data it is, where the file does not say."),
    click.option("--source", metavar="ID", help="Where it is from, where the file does not say."),
    click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read dates such as 03/04/2020."),
    click.option("--decimal", type=click.Choice(["point", "comma"]), help="How to read numbers such as 1,234."),
    click.option(
        "--encoding", metavar="NAME", default="utf-8-sig", help="Of tables that are not UTF-8: cp1252, utf-16."
    ),
    click.option("--account", metavar="ID", help="Your user number in a Stack Exchange dump."),
    format_option(),
)


@click.command()
@click.option("--base", metavar="URL", help="Where the store's IRIs start.  [default: http://localhost:8000/]")
@pass_semum
def init(semum: Semum, base: str | None) -> None:
    """Create a store, or move its IRIs to a new base."""
    say(f"The store in {semum.store.path} has the base {semum.init(base)}")


@click.group()
def kb() -> None:
    """Background knowledge."""


@kb.command()
@files_argument
@pass_semum
def load(semum: Semum, files: tuple[Path, ...]) -> None:
    """Load knowledge from RDF files, also .gz and .bz2."""
    count = semum.load_knowledge(*files)
    say(f"Loaded {counted(count, 'triple')}." if count else "That knowledge was loaded already.")


@click.command("import")
@import_options
@pass_semum
def import_(semum: Semum, files: tuple[Path, ...], format: str, **options: Any) -> None:
    """Validate, link and store activities, items and follows.

    Takes CSV, TSV, JSON, JSON Lines and RDF, also gzipped; RSS and Atom; search logs; and, with --user, a personal
    export as a zip, a folder or a single file. All the files are stored, or none.
    """
    show_report(semum.import_data(*files, **options), "Imported", format)


@click.command()
@import_options
@scheduler_option
@pass_semum
def validate(semum: Semum, files: tuple[Path, ...], format: str, **options: Any) -> None:
    """Check files as `import` would, and store nothing."""
    show_report(semum.validate(*files, **options), "Valid:", format)


@click.group()
def items() -> None:
    """The catalogue."""


@items.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@pass_semum
def remove(semum: Semum, ids: tuple[str, ...]) -> None:
    """Take items out of the catalogue. Past activities on them still count."""
    semum.remove_items(*ids)
    say(f"Removed {counted(len(set(ids)), 'item')}.")


@click.command()
@pass_semum
def refresh(semum: Semum) -> None:
    """Rebuild all stored profiles as of now."""
    semum.refresh()
    say(f"Refreshed {counted(len(semum.people()), 'profile')}.")


@click.command()
@format_option()
@pass_semum
def status(semum: Semum, format: str) -> None:
    """Show what the store holds."""
    print_facts(asdict(semum.status()), format)


def show_report(report: ImportReport, verb: str, format: str) -> None:
    for warning in report.warnings:
        say(f"Warning: {warning}")
    for reason, count in report.skipped.items():
        say(f"Skipped {count:,}: {reason}")
    if format != "table":
        facts = asdict(report)
        print_facts(facts if format == "json" else {k: v for k, v in facts.items() if isinstance(v, int)}, format)
        return
    show_read(report.read)
    kinds = [(report.activities, "activity", "activities"), (report.items, "item", ""), (report.follows, "follow", "")]
    kinds += [(report.sessions, "search session", ""), (report.choices, "choice", "")]
    sentences = [f"{verb} {', '.join(counted(*kind) for kind in kinds if kind[0]) or 'nothing'}"]
    sentences[0] += f" of {counted(report.people, 'person', 'people')}." if report.people and not report.items else "."
    if report.merged:
        sentences.append(f"Merged {counted(report.merged, 'repeated row')}.")
    if report.unchanged:
        sentences.append(f"Stored already: {report.unchanged:,}.")
    click.echo(" ".join(sentences))
    if report.summary:
        show_summary(report.summary)


COMMANDS = [init, kb, import_, validate, items, refresh, status]
