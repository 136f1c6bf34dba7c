"""The command line: parse, call the facade, present.

Each module lists its COMMANDS. None imports anything heavy at its top, so that `--help` answers at once.
"""

import sys
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

import click

from semum import progress
from semum.cli.terminal import Progress, printable, show_log
from semum.errors import BadOption, SemumError


class _Main(click.Group):
    """Shows progress, and users' errors without a traceback. Results are UTF-8 in every locale."""

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        try:
            with progress.shown_by(Progress()), show_log():
                return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (SemumError, OSError) as error:
            failure = click.UsageError if isinstance(error, BadOption) else click.ClickException
            raise failure("\n".join(map(printable, str(error).split("\n")))) from None


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "--store",
    type=click.Path(path_type=Path),
    metavar="DIR",
    default="semum-store",
    envvar="SEMUM_STORE",
    show_default=True,
    show_envvar=True,
    help="The store's folder.",
)
@click.version_option(package_name="semum")
@click.pass_context
def main(context: click.Context, store: Path) -> None:
    """Weighted, explained interest profiles in RDF, and recommendations from them. Try `semum demo`."""
    context.obj = store


for _module in iter_modules(__path__):
    for _command in getattr(import_module(f"{__name__}.{_module.name}"), "COMMANDS", ()):
        main.add_command(_command)
