"""The command that runs users' own SPARQL."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from semum.cli.options import RDF_FORMATS, format_option, pass_semum
from semum.cli.output import print_table
from semum.cli.terminal import read_text

if TYPE_CHECKING:
    from semum.app import Semum


@click.command()
@click.argument("text", metavar="[QUERY]", required=False)
@click.option("--file", type=click.Path(path_type=Path), metavar="FILE", help="Read the query from a file.")
@format_option("tsv", "xml", *RDF_FORMATS)
@pass_semum
def query(semum: Semum, text: str | None, file: Path | None, format: str) -> None:
    """Run a SPARQL query over all graphs.

    The usual prefixes are declared: su, foaf, dbr, dbo, rdfs, skos and more.
    """
    from pyoxigraph import QueryResultsFormat, RdfFormat

    from semum.store.sparql import Query

    if (text is None) == (file is None):
        raise click.UsageError("Give either a QUERY or --file.")
    for_rows = None if format in RDF_FORMATS else QueryResultsFormat.from_extension(format.replace("table", "json"))
    for_graphs = RdfFormat.from_extension(
        {"table": "ttl", "json": "jsonld", "xml": "rdf", **RDF_FORMATS}.get(format, "")
    )
    rows_as, graph_as = (kind.media_type if kind else None for kind in (for_rows, for_graphs))
    answer = semum.answer(Query(read_text(file) if file else text or "", rows_as, graph_as))
    if answer.is_graph or format != "table":
        click.echo(answer.body, nl=not answer.body.endswith(b"\n"))
    elif "boolean" in (results := json.loads(answer.body)):
        click.echo(str(results["boolean"]).lower())
    else:
        columns, rows = results["head"]["vars"], results["results"]["bindings"]
        cells = [[_cell(row.get(column)) for column in columns] for row in rows]
        print_table(columns, cells, note="" if rows else "No results.")


def _cell(term: dict[str, Any] | None) -> str:
    from semum.store.vocabulary import shorten

    return "" if term is None else shorten(term["value"]) if term["type"] == "uri" else str(term["value"])


COMMANDS = [query]
