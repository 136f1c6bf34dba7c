"""Commands about domains and remote knowledge."""

from __future__ import annotations

from dataclasses import astuple
from typing import TYPE_CHECKING, Any

import click

from semum.cli.options import format_option, limit_option, model_options, pass_semum
from semum.cli.output import bar, print_csv, print_json, print_table

if TYPE_CHECKING:
    from semum.app import Semum
    from semum.profiles.distribution import DomainShare


@click.command()
@click.argument("user")
@model_options
@limit_option(0)
@format_option()
@pass_semum
def domains(semum: Semum, user: str, limit: int, format: str, **options: Any) -> None:
    """Show how a person's direct interests divide into domains."""
    result = semum.domains(user, limit, **options)
    shares = result.domains
    if format == "json":
        print_json(result)
    elif format == "csv":
        print_csv(["domain", "label", "weight", "count", "interests", "types"], map(astuple, shares))
    else:
        rows = [
            (each.domain, each.weight, bar(each.weight / shares[0].weight), each.count, *_examples(each))
            for each in shares
        ]
        note = "" if shares else "No activity counts under these options."
        print_table(["domain", "weight", "", "interests", "heaviest", "types"], rows, f"Domains of {user}", note)


def _examples(share: DomainShare) -> tuple[str, str]:
    return ", ".join(share.interests), ", ".join(share.types)


COMMANDS = [domains]
