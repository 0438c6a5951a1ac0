"""Start the user's program in an environment, with the agent inside each of its Pythons."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from envcheck.base.errors import EnvcheckError
from envcheck.project.target.installed import Inventory
from envcheck.project.target.layout import same_folder
from envcheck.results.recording.agent import START_FILE, Agent, open_agent
from envcheck.results.recording.notebooks import Notebook, ipython_for, notebook_in, read_notebook
from envcheck.solve.containment.runners import refusing_scripts, remaking_flags, remaking_variables
from envcheck.solve.containment.view import View


class Setting(Struct, frozen=True):
    """Where a program runs."""

    inventory: Inventory
    view: View
    cwd: Path
    variables: Mapping[str, str]  # Of the activated environment.
    is_scratch: bool = False
    own_modules: Sequence[str] = ()  # Those of the project that are installed in the environment.
    is_trial: bool = True  # Otherwise the user is watching, and the program runs as it would by itself.
    rivals: Sequence[str] = ()  # The user's other environments, which the program must not use.


class Launch(Struct, frozen=True):
    """A command that is ready to start."""

    words: Sequence[str]
    cwd: Path
    variables: dict[str, str]
    agent: Agent
    notebook: tuple[str, Notebook] | None = None


@contextlib.contextmanager
def prepared(
    words: Sequence[str], setting: Setting, job: Mapping[str, object], writable: Sequence[Path] = ()
) -> Iterator[Launch]:
    """Yield the way to start a command or a notebook.

    `job` says what the agent is to do, and `writable` has the folders of envcheck's that it writes to.
    """
    inventory, view = setting.inventory, setting.view
    installed = [os.path.join(os.path.realpath(inventory.site_packages), name) for name in setting.own_modules]
    job = {"installed": installed, **job}
    with open_agent(inventory, view.location, setting.variables, job, is_scratch=setting.is_scratch) as agent:
        writable = [agent.folder, *writable]
        if setting.is_scratch and view.needs_own_environment:
            writable.append(Path(inventory.target.prefix))
        variables = agent.variables
        if setting.is_trial:
            variables = variables | _arrange_trial(setting, agent, writable)
        words, cwd, notebook = [view.relocated(word) for word in words], setting.cwd, None
        if name := notebook_in(words):
            path = Path(os.path.abspath(cwd / name))
            notebook = _lay_out_notebook(path, view.original(name), setting, agent)
            words = ["python", str(agent.folder / "envcheck_notebook.py"), str(agent.folder / "notebook.json")]
            cwd, variables = path.parent, variables | {"MPLBACKEND": "agg"}
        program = inventory.target.python
        if words[0] not in ("python", "python3"):
            program = find_program(words[0], cwd, variables)
        yield Launch(view.enclosed([program, *words[1:]], cwd, writable), cwd, variables, agent, notebook)


def _arrange_trial(setting: Setting, agent: Agent, writable: Sequence[Path]) -> dict[str, str]:
    """Tell the agent of the view, and keep the program from other Pythons and from launchers. Returns variables."""
    view, inventory = setting.view, setting.inventory
    rivals = [prefix for prefix in setting.rivals if not same_folder(prefix, inventory.target.prefix)]
    job = view.agent_job(writable) | {"runners": remaking_flags(), "rivals": rivals}
    if setting.is_scratch:  # Its editable installs lead to the copy already.
        job.pop("original", None)
    agent.write_job(job)
    sites = [site for prefix in rivals for site in Path(prefix).glob("lib/python*/site-packages")]
    for site in sites if setting.is_scratch else (*sites, Path(inventory.site_packages)):
        view.lend(str(site / START_FILE), agent.start_line.encode())
    variables = remaking_variables(agent.variables)
    if view.is_protected:
        refusing = agent.folder / "refusing"
        refusing.mkdir()
        scripts = view.guards(agent.variables["PATH"])
        for launcher, script in refusing_scripts(agent.variables["PATH"], agent.folder / "events").items():
            scripts[os.path.basename(launcher)] = script
            view.lend(launcher, script)
        for name, script in scripts.items():
            (refusing / name).write_bytes(script)
            (refusing / name).chmod(0o755)
        variables["PATH"] = f"{refusing}{os.pathsep}{agent.variables['PATH']}"
        variables["CUDA_CACHE_PATH"] = str(agent.folder / "cuda")  # The driver writes there, unseen by any Python.
    return variables


def _lay_out_notebook(path: Path, shown_name: str, setting: Setting, agent: Agent) -> tuple[str, Notebook]:
    """Write a notebook's cells for the agent. Returns its name in the project, and the notebook."""
    notebook = read_notebook(Path(setting.view.stored_at(str(path))), shown_name)
    name = Path(os.path.relpath(path, setting.view.location)).as_posix()
    cells = {"name": name, "cells": notebook.cells, "ipython": ipython_for(setting.inventory)}
    (agent.folder / "notebook.json").write_text(json.dumps(cells))
    return name, notebook


def find_program(name: str, cwd: Path, variables: Mapping[str, str]) -> str:
    """Return the path of the program that a shell would start in a folder."""
    found = shutil.which(cwd / name if os.path.dirname(name) else name, path=variables["PATH"])
    if found is None:
        hint = f"start it with `python {name}`" if name.endswith(".py") else "start the command with `python`"
        raise EnvcheckError(f"the environment has no program called {name}", hint=hint)
    return os.fspath(found)
