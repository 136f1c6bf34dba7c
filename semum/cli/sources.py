"""A person's sources: their weights, and the summary of an imported export."""

from __future__ import annotations

import shlex
from collections import defaultdict
from typing import TYPE_CHECKING

import click

from semum.cli.options import format_option, pass_semum
from semum.cli.output import print_csv, print_json, print_table
from semum.cli.terminal import printable

if TYPE_CHECKING:
    from semum.app import Semum
    from semum.profiles.sources import ExportSummary


@click.command("source-weight", context_settings={"ignore_unknown_options": True})  # so that -1 gets a plain answer
@click.argument("user")
@click.argument("source", required=False)
@click.argument("weight", type=float, required=False)
@click.option("--reset", is_flag=True, help="Go back to the source's weight in the settings.")
@format_option()
@pass_semum
def source_weight(semum: Semum, user: str, source: str | None, weight: float | None, reset: bool, format: str) -> None:
    """Show a person's sources, or set how much one counts for them.

    WEIGHT multiplies all of the source's activities: 0.5 halves them, and 0 leaves them out.
    """
    if bool(source) != (weight is not None) + reset:
        raise click.UsageError("Give a SOURCE with either a WEIGHT or --reset, or only the USER to list the sources.")
    if source:
        semum.set_source_weight(user, source, weight)
    sources = semum.sources(user)
    rows = [(each.source, each.activities, each.weight) for each in sources]
    if format == "json":
        print_json({"user": user, "sources": sources})
    elif format == "csv":
        print_csv(["source", "activities", "weight"], rows)
    else:
        print_table(["source", "activities", "weight"], rows, f"Sources of {user}")


def show_read(read: dict[str, int]) -> None:
    kinds = defaultdict(list)
    for what, count in read.items():
        service, _, kind = what.partition(" ")
        kinds[service].append(f"{kind} {count:,}")
    for service, counts in kinds.items():
        click.echo(f"Read from {service}: {', '.join(counts)}")


def show_summary(summary: ExportSummary) -> None:
    user = printable(shlex.quote(summary.user))
    if summary.worded:
        share = summary.linked / summary.worded
        click.echo(
            f"Linked to knowledge: {summary.linked:,} of {summary.worded:,} activities with words ({share:.0%})."
        )
    if summary.new_interests:
        click.echo(printable(f"Top new interests: {'; '.join(each.label for each in summary.new_interests)}"))
    if 2 * summary.linked < summary.worded:
        click.echo(
            "Little was linked. Keywords count as they are, but posts and titles need knowledge.\n"
            "Next: semum kb pull --endpoint dbpedia --starter 5000\n"
            "That fetches well-known concepts, sends nothing of yours, and links your words again."
        )
    else:
        click.echo(f"Next: semum profile {user}")


COMMANDS = [source_weight]
