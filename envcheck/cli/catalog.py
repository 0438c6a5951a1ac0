"""The commands for those who write probes."""

from typing import Annotated

from typer import Argument, Option

from envcheck.cli import options
from envcheck.cli.boundary import finish


def evidence(
    ids: Annotated[list[str] | None, Argument(metavar="[ID or PACKAGE]...", help="The entries to prove.")] = None,
    bad: Annotated[list[str] | None, Option(metavar="PYTHON", help="A ready interpreter that has the fault.")] = None,
    good: Annotated[list[str] | None, Option(metavar="PYTHON", help="A ready interpreter that does not.")] = None,
    no_cross_check: Annotated[bool, Option("--no-cross-check", help="Run each probe on its own stacks only.")] = False,
    lint: Annotated[bool, Option("--lint", help="Build nothing: hold the entries to their evidence.")] = False,
    triggers: Annotated[bool, Option("--triggers", help="Prove the triggers only.")] = False,
    form: options.Format = "text",
    verbose: options.Verbose = False,
    quiet: options.Quiet = False,
) -> None:
    """Run probes on real bad and good releases, and record what they did.

    \b
    Examples:
      envcheck evidence numpy-loadtxt-drops-rows
      envcheck evidence --lint
    """
    finish("evidence", locals())


def new_probe(
    fault_id: Annotated[str, Argument(metavar="ID", help="Small letters, digits and hyphens.")],
    package: Annotated[str, Option(metavar="NAME", help="The PyPI name of the package that it probes.")],
    form: options.Format = "text",
) -> None:
    """Scaffold a probe of the project's own.

    \b
    Example:
      envcheck new-probe solver-converges --package scipy
    """
    finish("new-probe", locals())
