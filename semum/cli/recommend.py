"""The command that recommends."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from semum.cli.options import (
    format_option,
    limit_option,
    model_options,
    pass_semum,
    scheduler_option,
    show_query_option,
)
from semum.cli.output import print_csv, print_json, print_table
from semum.cli.terminal import read_ids, say

if TYPE_CHECKING:
    from semum.app import Semum
    from semum.recommend.results import Recommendation


@click.command()
@click.argument("user", required=False)
@click.option("--all", "everyone", is_flag=True, help="For every person.")
@click.option(
    "--strategy",
    type=click.Choice(["auto", "cosine"]),
    default="auto",
    show_default=True,
    help="A blend of signals learned from the store's history, or the cosine with the profile alone.",
)
@click.option("--candidates", type=click.Path(path_type=Path), metavar="FILE", help="Item ids, one on each line.")
@click.option("--domain", metavar="NAME", help="Only items with a topic in this domain, such as film or food.")
@click.option("--diversity", type=click.FloatRange(0, 1), default=0.0, help="From 0, by score alone, to 1, by variety.")
@model_options
@limit_option(10)
@format_option()
@show_query_option
@scheduler_option
@pass_semum
def recommend(
    semum: Semum,
    user: str | None,
    everyone: bool,
    strategy: str,
    candidates: Path | None,
    diversity: float,
    limit: int,
    format: str,
    show_query: bool,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Recommend items to a person, with reasons."""
    if everyone == (user is not None) or (everyone and show_query):
        raise click.UsageError("Give either a USER or --all. --show-query needs a USER.")
    if scheduler and not everyone:
        raise click.UsageError("--scheduler goes with --all.")
    ids = None if candidates is None else read_ids(candidates)
    explain = format != "csv"
    if user is None:
        results = semum.recommend_all(
            strategy, limit, ids, explain, diversity=diversity, scheduler=scheduler, **options
        )
    elif show_query:
        click.echo(semum.recommend_query(user, ids, **options))
        if strategy == "auto":
            say("This is the query of --strategy cosine. `auto` is a learned blend, which no one query computes.")
        return
    else:
        results = iter([(user, semum.recommend(user, strategy, limit, ids, explain, diversity=diversity, **options))])

    if format == "csv":
        rows = [(id, rank, each.item, each.score) for id, items in results for rank, each in enumerate(items, 1)]
        print_csv(["user", "rank", "item", "score"], rows)
    elif format == "json":
        answers = [{"user": id, "recommendations": items} for id, items in results]
        print_json(answers if everyone else answers[0])
    else:
        for id, items in list(results):
            show_recommendations(id, items)


def show_recommendations(user: str, recommendations: list[Recommendation]) -> None:
    rows = [
        (rank, each.label, each.score, [reason.text for reason in each.because])
        for rank, each in enumerate(recommendations, 1)
    ]
    note = "" if rows else "No item that is new to them matches their interests."
    print_table(["#", "item", "score", "because"], rows, f"Recommended for {user}", note)


COMMANDS = [recommend]
