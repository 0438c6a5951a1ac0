"""Scan files in other processes. They are started afresh, since a fork is not safe beside threads."""

import contextlib
import gc
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from envcheck.base import processes
from envcheck.base.faults import Api
from envcheck.base.files import scratch
from envcheck.base.usage import FileUsage

_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve(sys.argv[1])"


@contextlib.contextmanager
def scanned_elsewhere(
    shares: Sequence[Sequence[str]], apis: Sequence[Api]
) -> Iterator[Callable[[], dict[str, FileUsage]]]:
    """Start a process for each share of the files. Yields the function that waits for what they have found."""
    with scratch() as folder, contextlib.ExitStack() as stack:
        children = {}
        for number, paths in enumerate(shares):
            job = folder / str(number)
            job.write_bytes(pickle.dumps((paths, apis)))
            argv = [sys.executable, "-P", "-c", _START, str(job), *filter(None, sys.path)]
            children[job] = stack.enter_context(
                processes.started(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            )

        def collect() -> dict[str, FileUsage]:
            answers = (pickle.loads(job.read_bytes()) for job, child in children.items() if child.wait() == 0)
            return {path: found for answer in answers for path, found in answer.items()}

        yield collect


def serve(job: str) -> None:
    """Put in a job's file what is found in the files that it names."""
    from envcheck.project.scan.matching import Matcher
    from envcheck.project.scan.scanning import scan_file

    gc.set_threshold(200_000)
    paths, apis = pickle.loads(Path(job).read_bytes())
    matcher = Matcher(apis)
    Path(job).write_bytes(pickle.dumps({path: scan_file(path, matcher) for path in paths}))
