"""What many nodes cost. Usage: python cluster.py PREFIX. The Dask part needs the right to make a network namespace."""

import os
import subprocess
import sys
import time
from pathlib import Path

from timing import medians, ratio

from envcheck.base.values import replace
from envcheck.check.probing.observation_json import decode_observation, encode_observation
from envcheck.check.probing.observing import observe
from envcheck.check.project_files import declared_for
from envcheck.check.verdict.judge import judge
from envcheck.check.verdict.nodes import Census
from envcheck.check.verdict.wording import worded
from envcheck.commands.context import Context
from envcheck.commands.verify.nodes import cluster_report
from envcheck.commands.verify.options import VerifyOptions
from envcheck.output.printing import rendered
from envcheck.solve.recipes import StackBuilder

DASK = "python=3.12 numpy==2.2.4 distributed==2025.5.1"
ADDRESS = "tcp://127.0.0.1:8786"


def own_peak_megabytes() -> float:
    """The most memory that this process has held. `getrusage` would count its parent's size too."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


def many_observations(prefix: str, number: int = 5000) -> None:
    """Read, group and judge the observations of a real environment, of which one in 100 has another BLAS."""
    context = Context(VerifyOptions(prefix=prefix), Path.cwd(), dict(os.environ))
    inventory = context.inventory()
    case = context.case(declared_for(inventory, context.project))
    seen = observe(context.runner(inventory), case.request(inventory))
    recorded = [encode_observation(replace(seen, libraries=(f"libblas{kind}.so",))) for kind in range(51)]
    started, census = time.perf_counter(), Census()
    for node in range(number):
        census.add(f"node{node}", decode_observation(recorded[0 if node % 100 else 1 + node // 100]))
    report = cluster_report(
        "verify", census, lambda group: worded("verify", judge(case, group.observation), group.observation), case.policy
    )
    rendered(report, "json", 0)
    seconds, megabytes = time.perf_counter() - started, own_peak_megabytes()
    print(
        f"{number} observations of {len(recorded[0]) >> 10} kB, "
        f"in {len(census.groups)} groups: {seconds:.1f} s, {megabytes:.0f} MB"
    )


def eight_workers(python: str) -> None:
    """This runs as the first process of its namespaces, so the servers end with it."""
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    flags = ["--host=127.0.0.1", "--no-dashboard"]
    subprocess.Popen([python, "-m", "distributed.cli.dask_scheduler", *flags], **quiet)
    for _ in range(8):
        subprocess.Popen([python, "-m", "distributed.cli.dask_worker", ADDRESS, *flags, "--no-nanny"], **quiet)
    subprocess.run(
        [python, "-c", f"import distributed; distributed.Client('{ADDRESS}').wait_for_workers(8)"], check=True
    )
    probe = [sys.executable, "-m", "envcheck", "probe", "--python", python]
    commands = {
        "`probe --cluster` of 8 Dask workers": [*probe, f"--cluster=dask={ADDRESS}"],
        "`probe --no-cache` of one": [*probe, "--no-cache"],
    }
    Path("dask").mkdir(exist_ok=True)
    ratio(medians(commands, Path("dask"), os.environ, 3), *commands, 8)


if __name__ == "__main__":
    if sys.argv[1] == "--inside":
        eight_workers(sys.argv[2])
    else:
        many_observations(sys.argv[1])
        sys.stdout.flush()
        apart = ["unshare", "--net", "--pid", "--mount-proc", "--kill-child"]
        subprocess.run([*apart, sys.executable, __file__, "--inside", StackBuilder().build(DASK)], check=True)
