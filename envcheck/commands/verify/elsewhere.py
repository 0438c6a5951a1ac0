"""`verify` and `probe` with `--via` or `--cluster`: the same observation and judge, on other machines."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from envcheck.base.errors import EnvcheckError, Unreachable
from envcheck.base.processes import split_command
from envcheck.base.report import Report
from envcheck.base.values import replace
from envcheck.check.observation import Observation
from envcheck.check.probing.clusters import Node, client_nodes, parse_cluster, slurm_nodes
from envcheck.check.probing.far import Surveyor
from envcheck.check.probing.link import Link, linked_via
from envcheck.check.verdict.judge import Case, judge
from envcheck.check.verdict.nodes import Census
from envcheck.check.verdict.wording import worded
from envcheck.commands.context import Context
from envcheck.commands.options import CheckingOptions
from envcheck.commands.verify.nodes import cluster_report
from envcheck.project.target.installed import Inventory
from envcheck.project.target.layout import activated

_MOST_NODES_AT_ONCE = 256


def check_elsewhere(
    command: str, options: CheckingOptions, context: Context, case_for: Callable[[Inventory], Case]
) -> Report:
    """Return the report for the far side of `--via`, or for every node of `--cluster`."""
    if options.via is not None and (options.cluster or options.prefix or options.name or options.kernel):
        raise EnvcheckError(
            "--via takes no other target than --python", hint="give the far side's interpreter with --python"
        )
    if not options.timeout > 0:
        raise EnvcheckError("--timeout must be more than 0", hint="give it in seconds")
    surveyor, lock = Surveyor("--via" if options.via else "--cluster", context.project.root), threading.Lock()
    cases: dict[int, tuple[Inventory, Case]] = {}

    def case_of(inventory: Inventory) -> Case:
        with lock:
            if id(inventory) not in cases:
                case = case_for(inventory)
                # `envcheck sync` and the project's own tool change this machine, which is not the one that was checked.
                declared = case.declared and replace(case.declared, can_sync=False, tool=None)
                cases[id(inventory)] = inventory, replace(case, declared=declared)
            return cases[id(inventory)][1]

    def observed(link: Link, key: str) -> Observation:
        runner = surveyor.runner(link, key)
        return replace(runner.observed(case_of(runner.inventory).request(runner.inventory)), inventory=runner.inventory)

    def report_for(observation: Observation) -> Report:
        case = case_of(observation.inventory)
        return worded(command, judge(case, observation), observation, case.declared)

    if options.via is not None:
        return report_for(_via(options, context, observed))
    with _nodes(options, context) as nodes:
        census = _census(nodes, observed, options)
    return cluster_report(command, census, lambda group: report_for(group.observation), context.policy(scan=False))


def _via(options: CheckingOptions, context: Context, observed: Callable[[Link, str], Observation]) -> Observation:
    words, python = split_command(options.via or "", "--via", "ssh node7"), os.fspath(options.python or "python")
    try:
        with (
            linked_via(words, python, context.environ, options.timeout) as link,
            options.progress.step(f"Checking through {words[0]}"),
        ):
            return observed(link, "")
    except Unreachable as error:
        hint = f"check that `{options.via} {python}` starts a Python, and passes its input on as `docker run -i` does"
        if options.python:
            hint += ""
        else:
            hint += "; --python python3 names another"
        raise Unreachable(
            f"cannot check through {words[0]}: {error.message}", detail=error.detail, hint=hint
        ) from error


@contextlib.contextmanager
def _nodes(options: CheckingOptions, context: Context) -> Iterator[list[Node]]:
    engine, address = parse_cluster(options.cluster or "")
    if engine == "slurm" and options.python:  # It may exist only on the nodes.
        yield slurm_nodes(address, os.fspath(options.python), context.environ, options.timeout)
        return
    target = context.inventory().target
    environ = activated(Path(target.prefix), context.variables)
    if engine == "slurm":  # A job finds its Python on PATH, which a node's prologue may change.
        yield slurm_nodes(address, os.path.basename(target.python), environ, options.timeout)
    else:
        with client_nodes(engine, address, target.python, environ, options.timeout) as nodes:
            yield nodes


def _census(nodes: list[Node], observed: Callable[[Link, str], Observation], options: CheckingOptions) -> Census:
    if not nodes:
        raise Unreachable(
            "the cluster has no node to check", hint="check its name or address, and wait for its workers"
        )
    census, lock, links = Census(), threading.Lock(), list[Link]()

    def visit(node: Node) -> None:
        try:
            with node.connect() as link:
                links.append(link)
                observation = observed(link, node.key)
            with lock:
                census.add(node.name, observation)
        except Unreachable as error:
            census.unreachable[node.name] = ": ".join([error.message, *(error.detail or "").splitlines()[-1:]])

    pool = ThreadPoolExecutor(min(len(nodes), _MOST_NODES_AT_ONCE))
    try:
        with options.progress.step("Checking the nodes", len(nodes)) as advance:
            for future in as_completed([pool.submit(visit, node) for node in nodes]):
                future.result()
                advance(1)
    finally:  # After Ctrl-C or an error, no node is waited for.
        pool.shutdown(wait=False, cancel_futures=True)
        for link in set(links):
            link.close()
    return census
