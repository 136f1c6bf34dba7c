"""Results, on standard output."""

import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, TextIO

import click

from semum.cli.terminal import printable
from semum.spreadsheet import write_csv

_RDFLIB_FORMATS = {"turtle": "turtle", "ntriples": "nt", "jsonld": "json-ld", "rdfxml": "xml"}


def print_json(value: object) -> None:
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(value), indent=2))


def print_csv(columns: Sequence[str], rows: Iterable[Sequence[object]], file: TextIO | None = None) -> None:
    write_csv(columns, rows, file or sys.stdout)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], title: str = "", note: str = "") -> None:
    """Numbers are rounded and set right. A cell that is a list gets a line for each entry."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    body = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_header=any(columns), show_edge=False, pad_edge=False)
    for number, column in enumerate(columns):
        is_numeric = any(type(row[number]) in (int, float) for row in body)
        table.add_column(column, justify="right" if is_numeric else "left", overflow="fold", no_wrap=is_numeric)
    for row in body:
        table.add_row(*map(_table_cell, row))
    console = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 160)
    if title:
        console.print(printable(title), style="bold")
    if body:
        console.print(table)
    if note:
        console.print(printable(note), style="dim")


def print_rows(
    result: object,
    columns: Sequence[str],
    rows: Sequence[Sequence[object]],
    format: str,
    title: str = "",
    none: str = "",
) -> None:
    """The whole result as JSON, or else its rows. `none` stands in for an empty table."""
    if format == "json":
        print_json(result)
    elif format == "csv":
        print_csv(columns, rows)
    else:
        print_table(columns, rows, title, "" if rows else none)


def print_graph(graph: Any, format: str) -> None:
    click.echo(graph.serialize(format=_RDFLIB_FORMATS[format]))


def print_facts(facts: dict[str, Any], format: str) -> None:
    """One record with named fields."""
    if format == "json":
        print_json(facts)
    elif format == "csv":
        print_csv(list(facts), [list(facts.values())])
    else:
        print_table(["", ""], [(name.replace("_", " "), _table_cell(value)) for name, value in facts.items()])


def bar(share: float, width: int = 12) -> str:
    eighths = max(1, round(share * width * 8))
    return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()


def _table_cell(cell: object) -> str:
    match cell:
        case None:
            return ""
        case list():
            return "\n".join(map(_table_cell, cell))
        case float():
            return f"{cell:.4f}"
        case datetime():
            return cell.date().isoformat()
        case int() if not isinstance(cell, bool):
            return f"{cell:,}"
    return printable(str(cell))
