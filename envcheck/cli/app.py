"""The commands and their help."""

from collections.abc import Callable
from typing import Annotated

import typer

from envcheck.cli import bisecting, building, catalog, checking, running
from envcheck.model.version import VERSION

# Plain help, since importing rich for it would slow every commit.
app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"envcheck {VERSION}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Lock a known-good stack, see where an environment has drifted, and run probes that expose known regressions.

    \b
    Examples:
      envcheck verify                 check the active environment
      envcheck lock                   solve environment.yml around known faults
      envcheck sync --prefix .venv    build the locked environment

    Exit codes: 0 no error; 1 at least one; 2 envcheck could not do its job; 130 interrupted.
    """


_COMMANDS: tuple[Callable[..., None], ...] = (
    *(checking.verify, checking.probe, building.lock, building.sync, checking.explain, bisecting.bisect, checking.diff),
    *(building.init, catalog.new_probe, catalog.evidence, checking.cache),
    *(running.run, running.compare),
)
for _command in _COMMANDS:
    app.command()(_command)
