"""Reach each node of a Dask, Ray or Slurm cluster, through the engine's own client."""

import contextlib
import re
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from msgspec import Struct

from envcheck.base import processes
from envcheck.base.errors import EnvcheckError, Unreachable
from envcheck.base.files import agent_script
from envcheck.check.probing.link import Link, linked, linked_via

_FORMS = "write dask=ADDRESS, ray=ADDRESS, slurm or slurm=PARTITION"
_OF_THE_OUTER_STEP = ("SLURM_NTASKS", "SLURM_NPROCS", "SLURM_CPU_BIND", "SLURM_DISTRIBUTION", "SLURM_LABELIO")


# What Slurm sets in a job to describe it. With these, srun would start a step of that job, or ask for its size.
_OF_THE_OUTER_JOB = re.compile(
    r"SLURM_((JOB|STEP|ARRAY|HET|TASK|MEM|TRES|SRUN|LAUNCH|PTY|CPU|NTASKS).*|N?NODE(S|LIST|ID|_ALIASES)|NPROCS|PROCID"
    r"|LOCALID|GTIDS|THREADS_PER_CORE|GPUS_ON_NODE|OVERLAP|OVERCOMMIT|EXCLUSIVE|EXACT|DISTRIBUTION|LABELIO)"
)


class Node(Struct, frozen=True):
    """`key` is what its engine calls it."""

    name: str
    key: str
    connect: Callable[[], contextlib.AbstractContextManager[Link]]


def parse_cluster(text: str) -> tuple[str, str]:
    """Return the engine, and its address or partition."""
    engine, _, address = text.partition("=")
    if engine not in ("dask", "ray", "slurm") or not (address or engine == "slurm"):
        raise EnvcheckError(f"`{text}` names no cluster", hint=_FORMS)
    return engine, address


@contextlib.contextmanager
def client_nodes(
    engine: str, address: str, python: str, environ: Mapping[str, str], patience: float
) -> Iterator[list[Node]]:
    """Yield the workers of a Dask cluster, or the nodes of a Ray cluster. `python` runs the client."""
    argv = [python, "-B", agent_script("remote/envcheck_cluster.py"), engine, address]
    with linked(argv, {"RAY_USAGE_STATS_ENABLED": "0", **environ}, patience) as link:
        try:
            names = link.greeting(dict[str, str])
        except Unreachable as error:
            is_absent = "No module named" in error.message
            error.hint = "check the address, and that the cluster runs"
            if is_absent:
                error.hint = "name a target that has the cluster's own client"
            error.message = f"cannot reach the {engine} cluster: {error.message}"
            raise
        uses = Counter(names.values())
        yield [
            Node(name if uses[name] == 1 else f"{name}/{key[:8]}", key, lambda: contextlib.nullcontext(link))
            for key, name in names.items()
        ]


def slurm_nodes(partition: str, python: str, environ: Mapping[str, str], patience: float) -> list[Node]:
    """Return the nodes of a partition, or of the current allocation. Each is reached by one `srun`."""
    allocation = environ.get("SLURM_JOB_NODELIST")
    if not (partition or allocation):
        raise EnvcheckError(
            "this shell is in no Slurm allocation", hint="run it in a job, or name a partition: --cluster slurm=NAME"
        )
    flags = ["--nodes=1", "--ntasks=1", "--job-name=envcheck", "--quiet"]
    if partition:
        listing = ["sinfo", "--noheader", "--Node", "--format=%N", f"--partition={partition}"]
        flags += [f"--partition={partition}", f"--immediate={max(1, int(patience * 0.8))}"]
        environ = {name: value for name, value in environ.items() if not name.startswith(_OF_THE_OUTER_STEP)}
        if allocation or "SLURM_JOB_ID" in environ:
            environ = {name: value for name, value in environ.items() if not _OF_THE_OUTER_JOB.fullmatch(name)}
    else:
        listing = ["scontrol", "show", "hostnames", allocation or ""]
        # As a variable, since a Slurm before 20.11 has no --overlap and needs none.
        environ = {name: value for name, value in environ.items() if not name.startswith(_OF_THE_OUTER_STEP)} | {
            "SLURM_OVERLAP": "1"
        }
    finished = processes.run(
        [shutil.which(listing[0], path=environ.get("PATH")) or listing[0], *listing[1:]], env=environ, timeout=patience
    )
    if finished.status != 0:
        raise Unreachable(
            f"{listing[0]} cannot list the nodes", detail=finished.tail(3), hint="check that Slurm answers"
        )
    return [
        Node(name, "", partial(linked_via, ["srun", *flags, f"--nodelist={name}"], python, environ, patience))
        for name in dict.fromkeys(finished.stdout.split())
    ]
