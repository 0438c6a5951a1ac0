"""The one error boundary: every command ends here, with a report or a message, and an exit code."""

import os
import signal
import sys
from collections.abc import Callable
from typing import Any, NoReturn, TextIO

import envcheck
from envcheck.base.errors import EnvcheckError
from envcheck.base.report import Report
from envcheck.base.values import replace
from envcheck.cli import replay
from envcheck.output.printing import print_error, print_report, progress_for, rendered

INTERRUPTED = 130


def finish(
    command: str,
    keywords: dict[str, Any],
    form: str,
    verbosity: int,
    stream: TextIO | None = None,
    function: Callable[..., Report] | None = None,
) -> NoReturn:
    """Call the API's function for a command, print the outcome and exit."""
    for name in ("SIGTERM", "SIGHUP"):  # These must clean up as Ctrl-C does.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), lambda *_: signal.raise_signal(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    code = 2
    try:
        try:
            function = function or getattr(envcheck, command.replace("-", "_"))
            report = function(**keywords, progress=progress_for(verbosity))
        except Exception as error:
            failure = _as_failure(error, verbosity > 0)
            code = failure.exit_code
            print_error(command, failure, form)
        else:
            code = report.exit_code
            print_report(report, form, verbosity, stream)
            _remember(report, form, verbosity)
    except KeyboardInterrupt as interruption:
        code = INTERRUPTED
        known = "\n".join(getattr(interruption, "__notes__", ()))
        print_error(command, EnvcheckError("interrupted", detail=known or None), form)
    except OSError as error:  # The output itself cannot be written. A reader that has seen enough is no failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            code = 2
            print_error(command, EnvcheckError(f"cannot write the report: {error.strerror}"), "text")
    raise SystemExit(code)


def _as_failure(error: Exception, verbose: bool) -> EnvcheckError:
    if isinstance(error, EnvcheckError):
        return error
    if isinstance(error, OSError):
        file = str(error.filename) if error.filename else None
        return EnvcheckError(error.strerror or str(error), file=file, hint="check the permissions and the free space")
    from envcheck.base.secret_filter import SecretFilter

    secrets = SecretFilter()
    secrets.learn_variables(os.environ)
    detail = None
    if verbose:
        import traceback

        detail = "".join(traceback.format_exception(error))
    return EnvcheckError(
        secrets.text(f"envcheck failed unexpectedly: {type(error).__name__}: {error}"),
        detail=detail and secrets.text(detail),
        hint="this is a bug in envcheck; please report it with the output of -v",
    )


def _remember(report: Report, form: str, verbosity: int) -> None:
    """Store the report as a repeated run would make it: with each probe that ran marked as cached."""
    if watched := report.watched:
        probes = tuple(replace(item, cached=item.cause not in ("absent", "gpu")) for item in report.probes)
        output = rendered(replace(report, probes=probes), form, verbosity)
        replay.remember(output, report, watched)
