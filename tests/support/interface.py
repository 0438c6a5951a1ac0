"""Describe the flags and the Python API of the envcheck that is installed. Run it to record a release's."""

import inspect
import json
import re
import subprocess
import sys
from dataclasses import fields

import envcheck


def flags(command):
    shown = subprocess.run([sys.executable, "-m", "envcheck", command, "--help"], capture_output=True, text=True).stdout
    rows = re.findall(r"^  (-\S.*?)(?:  |$)", shown.partition("Options:")[2], re.MULTILINE)
    return sorted(flag for row in rows for flag in re.findall(r"(?<!\w)--?[a-z][\w-]*", row))


def parameters(function):
    listed = inspect.signature(function).parameters.values()
    defaults = ("" if item.default is item.empty or item.name == "progress" else repr(item.default) for item in listed)
    places = (index if item.kind is item.POSITIONAL_OR_KEYWORD else None for index, item in enumerate(listed))
    return {item.name: [place, default] for item, place, default in zip(listed, places, defaults, strict=True)}


def interface():
    functions = [name for name in envcheck.__all__ if name[0].islower()]
    return {
        "flags": {name: flags(name.replace("_", "-")) for name in functions if name != "guard"},
        "functions": {name: parameters(getattr(envcheck, name)) for name in functions},
        "classes": {name: [item.name for item in fields(getattr(envcheck, name))] for name in ("Finding", "Report")},
    }


def json_keys(user, python):
    """The keys that each command prints, and those of the first row of each list."""
    user.write("requirements.in", "six\n")
    user.write("requirements.txt", "absent\n")
    runs = {
        "verify": ["verify", "requirements.txt", "--python", python],
        "list": ["probe", "--list"],
        "explain": ["explain", "numpy-loadtxt-drops-rows"],
        "lock": ["lock", "requirements.in", "--no-prove", "--python", python],
        "stacks": ["lock", "--list-stacks"],
        "sync": ["sync", "--prefix", "made", "--python", python],
        "diff": ["diff", python, "made"],
        "cache": ["cache"],
        "new-probe": ["new-probe", "mine", "--package", "six"],
    }
    keys = {}
    for name, arguments in runs.items():
        report = user(*arguments).json
        rows = {key: value[0] if isinstance(value, list) and value else value for key, value in report.items()}
        keys[name] = sorted(
            [*report, *(f"{key}.{inner}" for key, row in rows.items() if isinstance(row, dict) for inner in row)]
        )
    return keys


if __name__ == "__main__":
    print(json.dumps(interface(), indent=1))
