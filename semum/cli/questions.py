"""Commands about how people and concepts connect."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from semum.cli.options import context_option, engine_option, format_option, limit_option, pass_semum, together
from semum.cli.output import print_csv, print_json, print_table

if TYPE_CHECKING:
    from semum.app import Semum
    from semum.traversal.answers import Reach

own_options = together(
    context_option,
    click.option("--at", metavar="TIME", help="Count only what the person did before this moment.  [default: now]"),
    click.option("--source", metavar="ID", help="Count only this source of the person's activities."),
    engine_option,
)
list_options = together(limit_option(20), format_option())
domain_option = click.option("--domain", metavar="NAME", help="Only concepts of this domain, such as film.")
ties_option = click.option(
    "--ties",
    type=click.Choice(["id", "paths"]),
    default="id",
    show_default=True,
    help="Order equally near concepts by id, or by most shortest paths, which suits large knowledge.",
)


@click.command()
@click.argument("user")
@click.option(
    "--kind",
    type=click.Choice(["detailed", "random", "popular", "far"], case_sensitive=False),
    help="Next to their interests, anywhere, in their top domains, or 3 to 5 steps away.  "
    "[default: detailed, else popular]",
)
@domain_option
@ties_option
@click.option("--seed", type=click.IntRange(min=0), metavar="N", help="Makes random suggestions repeatable.")
@own_options
@list_options
@pass_semum
def suggest(semum: Semum, user: str, format: str, **options: Any) -> None:
    """Suggest concepts to a person, each with the path that leads there."""
    result = semum.suggest(user, **options)
    title = f"{result.kind.capitalize()} suggestions for {user}"
    note = _tie_note(result.suggestions, options) if result.kind in ("popular", "far") else ""
    _show(result, result.suggestions, format, _TOPICS, title, "No path leads to a new concept of this kind.", note)


@click.command()
@click.argument("user")
@click.argument("topic")
@own_options
@format_option()
@pass_semum
def path(semum: Semum, user: str, topic: str, format: str, **options: Any) -> None:
    """Show how a person is connected to a concept.

    TOPIC is a label, a prefixed name such as dbr:Jazz, or an IRI.
    """
    result = semum.path(user, topic, **options)
    found = [result] if result.nodes else []
    none = f"No path of up to {semum.store.settings.traversal.max_steps} steps."
    _show(result, found, format, ["length", "nodes", "sentence"], f"From {user} to {topic}", none)


@click.command()
@click.argument("topic")
@domain_option
@ties_option
@engine_option
@list_options
@pass_semum
def related(semum: Semum, topic: str, format: str, **options: Any) -> None:
    """Show the nearest concepts in other domains, such as films about NASA."""
    result = semum.related(topic, **options)
    note = _tie_note(result.related, options)
    _show(result, result.related, format, _TOPICS, f"Related to {topic}", "No path leads into another domain.", note)


@click.command()
@click.option("--topic", metavar="TOPIC", help="A label, a prefixed name or an IRI.")
@click.option("--domain", metavar="NAME", help="A domain, such as film.")
@engine_option
@list_options
@pass_semum
def audience(semum: Semum, format: str, **options: Any) -> None:
    """List people by their shortest path to a concept or a domain."""
    result, title = semum.audience(**options), f"Audience of {options['topic'] or options['domain']}"
    _show(result, result.users, format, _PEOPLE, title, "No path leads there from anybody.")


@click.command()
@click.argument("user")
@own_options
@list_options
@pass_semum
def similar(semum: Semum, user: str, format: str, **options: Any) -> None:
    """List the people whose interests lie nearest to a person's."""
    result, fields = semum.similar(user, **options), ["user", "length", "concepts", "path", "sentence"]
    _show(result, result.users, format, fields, f"People like {user}", "Nobody's interests connect with theirs.")


def show_reach(reach: Reach, format: str) -> None:
    title = f"The nearest {len(reach.interests):,} of {reach.total:,} concepts that {reach.user} reaches"
    fields = ["topic", "label", "weight", "length", "path", "sentence"]
    _show(reach, reach.interests, format, fields, title, "No concept lies at these distances.")


_TOPICS = ["topic", "label", "length", "path", "sentence"]
_PEOPLE = ["user", "length", "path", "sentence"]
_HEADINGS = {"label": "concept", "user": "person", "length": "steps", "concepts": "concepts", "sentence": "how"}


def _tie_note(answers: Sequence[object], options: dict[str, Any]) -> str:
    is_cut_by_id = options["ties"] == "id" and len(answers) == options["limit"]
    return "Equally near concepts go by id. --ties paths puts the best connected first." if is_cut_by_id else ""


def _show(
    result: object, answers: Sequence[object], format: str, fields: list[str], title: str, none: str, note: str = ""
) -> None:
    """A table has only the fields that are meant for people."""
    shown = [field for field in fields if format == "csv" or field in _HEADINGS]
    rows = [[getattr(answer, field) for field in shown] for answer in answers]
    if format == "json":
        print_json(result)
    elif format == "csv":
        print_csv(shown, rows)
    else:
        print_table([_HEADINGS[field] for field in shown], rows, title, note if rows else none)


COMMANDS = [audience, path, related, similar, suggest]
