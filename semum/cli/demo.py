"""The command that shows SemUM at work on a small world of fictional people."""

import tempfile

import click

from semum import bundle
from semum.cli.data import show_report
from semum.cli.profiles import show_explanation, show_profile
from semum.cli.recommend import show_recommendations
from semum.cli.terminal import say


@click.command()
def demo() -> None:
    """Try SemUM on a small, fictional world. Your own store is not touched."""
    from semum.app import Semum

    with tempfile.TemporaryDirectory(prefix="semum-demo-") as folder:
        semum = Semum(folder)
        say(f"Building a store of fictional people from {bundle.EXAMPLES}")
        semum.load_knowledge(bundle.EXAMPLES / "knowledge.ttl")
        show_report(semum.import_data(*sorted(bundle.EXAMPLES.glob("*.csv"))), "Imported", "table")
        profile = semum.profile("grace", limit=10)
        click.echo()
        show_profile(profile)
        click.echo()
        show_explanation(semum.why("grace", profile.interests[0].topic, limit=5))
        click.echo()
        show_recommendations("grace", semum.recommend("grace", limit=5))


COMMANDS = [demo]
