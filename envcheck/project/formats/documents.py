"""Recognise a file's format by its content, and read it."""

import re
from collections.abc import Sequence
from pathlib import Path

from envcheck.base.errors import EnvcheckError
from envcheck.base.files import shown
from envcheck.base.names import canonical
from envcheck.base.reading import parse_toml, read_text
from envcheck.base.values import replace
from envcheck.project import formats
from envcheck.project.formats.completeness import check_complete
from envcheck.project.formats.lock_parts import check_packages
from envcheck.project.formats.notes import Line
from envcheck.project.formats.toml_file import TomlFile
from envcheck.project.locks import Lock
from envcheck.project.requirements import Manifest

_YAML = re.compile(
    r"""^(?:---|%YAML|[ \t]*(?:!!\S+ )?["']?[A-Za-z][\w-]*["']?[ \t]*:(?:[ \t]|$)|\{\s*["'\w])""", re.MULTILINE
)
_TOML = re.compile(
    r"""^[ \t]*(?:\[\[?[ \t]*[A-Za-z"][\w."' -]*\]\]?[ \t]*(?:#.*)?$|lock-version[ \t]*=[ \t]*["'])""", re.MULTILINE
)
_EXPORT = re.compile(r"^#.*conda create --name <env> --file|^[ \t]*[\w.-]+=[^=\s]+=[^=\s]+[ \t]*$", re.MULTILINE)


def read_document(path: Path) -> Manifest | Lock:
    """Whatever a file holds."""
    return parse_document(read_text(path), path)


def parse_document(text: str, path: Path) -> Manifest | Lock:
    """Whatever a text holds. `path` says where it is, for includes and messages."""
    try:
        document = _parse(text.replace("\xa0", " "), path)  # Text copied from a web page has no-break spaces.
    except (KeyError, TypeError, AttributeError, ValueError, RecursionError) as error:
        # A value of the wrong shape, deep in a file that a tool wrote.
        reason = f"it lacks the key {error}" if isinstance(error, KeyError) else str(error)
        raise EnvcheckError(
            f"the file is damaged: {reason}",
            file=shown(path),
            hint="restore it from version control, or write it again",
        ) from error
    if isinstance(document, Lock):
        check_complete(document, text)
        return replace(document, findings=(*document.findings, *check_packages(document.packages, document.file)))
    return document


def read_lock(path: Path) -> Lock:
    """Return a lock, or a requirements file whose every line is an exact pin."""
    document = read_document(path)
    return document if isinstance(document, Lock) else formats.pinned_txt.as_lock(document)


def read_workspace_lock(path: Path, member: str) -> Lock:
    """Return the lock of a uv workspace as it applies to one member."""
    read_lock(path)  # This refuses a damaged one.
    file = TomlFile.read(path)
    return formats.uv_lock.read_uv_lock(file.document, file.text, path, canonical(member))


def merge(manifests: Sequence[Manifest]) -> Manifest:
    """Several files as one. Every requirement of each holds."""
    return Manifest(
        files=tuple(file for manifest in manifests for file in manifest.files),
        conda=any(manifest.conda for manifest in manifests),
        requirements=tuple(item for manifest in manifests for item in manifest.requirements),
        name=next((manifest.name for manifest in manifests if manifest.name), None),
        channels=tuple(dict.fromkeys(item for manifest in manifests for item in manifest.channels)),
        only_own_channels=any(manifest.only_own_channels for manifest in manifests),
        platforms=tuple(dict.fromkeys(item for manifest in manifests for item in manifest.platforms)),
        variables={name: value for manifest in manifests for name, value in manifest.variables.items()},
        pip_options=tuple(item for manifest in manifests for item in manifest.pip_options),
        requires_python=next((manifest.requires_python for manifest in manifests if manifest.requires_python), None),
        project=next((manifest.project for manifest in manifests if manifest.project), None),
        overrides=tuple(item for manifest in manifests for item in manifest.overrides),
        included=tuple(item for manifest in manifests for item in manifest.included),
        findings=tuple(item for manifest in manifests for item in manifest.findings),
        unsolved=tuple(item for manifest in manifests for item in manifest.unsolved),
        channel_priority=next((item.channel_priority for item in manifests if item.channel_priority), None),
        workspace=next((manifest.workspace for manifest in manifests if manifest.workspace), None),
    )


def _parse(text: str, path: Path) -> Manifest | Lock:
    start = Line(shown(path), 1, [])
    if conflict := re.search(r"^<{7} ", text, re.MULTILINE):
        line = Line(start.file, text.count("\n", 0, conflict.start()) + 1, [])
        raise line.error(
            "the file has a merge conflict", "resolve it; for a lock, take one side whole and run `envcheck lock`"
        )
    if re.match(r"\s*<(!doctype|html)", text, re.IGNORECASE):
        raise start.error("this is a web page", "download the raw file instead")
    if text.startswith("```"):
        raise start.error("the file starts with a Markdown code fence", "remove the lines of backticks")
    if text.startswith("version https://git-lfs"):
        raise start.error("this is a Git LFS pointer", "run `git lfs pull`")
    if text.startswith("# packages in environment at"):
        raise start.error(
            "this is the table that `conda list` prints", "save `conda list --export` or `conda env export` instead"
        )
    if path.name == "setup.py":
        return formats.setuptools_files.read_setup_py(text, path)
    if path.suffix.lower() == ".py" or re.match(r"#!.*(python|uv run)", text):
        return formats.script_block.read_script_block(text, path)
    if path.suffix.lower() == ".cfg":
        return formats.setuptools_files.read_setup_cfg(text, path)
    if re.search(r"^[ \t]*@EXPLICIT[ \t]*$", text, re.MULTILINE | re.IGNORECASE):
        return formats.conda_lists.read_explicit(text, path)
    toml, yaml = _TOML.search(text), _YAML.search(text)
    if path.name == "pyproject.toml" or (toml and not (yaml and yaml.start() < toml.start())):
        return _parse_toml(text, path)
    if yaml or (path.suffix.lower() in (".yml", ".yaml") and re.search(r"^\s*- |^dependencies", text, re.MULTILINE)):
        return _parse_yaml(text, path)
    if _EXPORT.search(text) and "==" not in re.sub(r"#.*", "", text):
        return formats.conda_lists.read_export(text, path)
    return _parse_requirements(text, path)


def _parse_requirements(text: str, path: Path) -> Manifest | Lock:
    manifest = formats.requirements_txt.read_requirements(text, path)
    if not manifest.requirements and path.suffix.lower() not in (".txt", ".in"):
        raise Line(shown(path), 1, []).error(
            "the file is empty", "restore it; an environment file lists its packages under `dependencies:`"
        )
    if "\n# envcheck.format: " in text:
        return formats.pinned_txt.as_lock(manifest, text)
    return manifest


def _parse_toml(text: str, path: Path) -> Manifest | Lock:
    file = TomlFile(parse_toml(text, shown(path)), text, path)
    document = file.document
    if "lock-version" in document:
        return formats.pylock.read_pylock(document, text, path)
    if "content-hash" in file.table("metadata") and "python-versions" in file.table("metadata"):
        return formats.poetry.read_poetry_lock(file)
    if isinstance(document.get("package"), list) or ("version" in document and "requires-python" in document):
        if document.get("version") != 1:
            raise Line(shown(path), 1, []).error(
                "this lock's format is not one that envcheck reads", "export it as pylock.toml or requirements.txt"
            )
        return formats.uv_lock.read_uv_lock(document, text, path)
    if "workspace" in document or "dependencies" in document or "channels" in file.table("project"):
        return formats.pixi_toml.read_pixi(file, (), Manifest((file.name,), conda=True))
    if path.name != "pyproject.toml" and not document.keys() & {"project", "tool", "dependency-groups"}:
        raise Line(file.name, 1, []).error("this TOML file declares no dependencies", "name another file")
    project = formats.pyproject.read_pyproject(file)
    if file.table("tool", "pixi"):
        return formats.pixi_toml.read_pixi(file, ("tool", "pixi"), project)
    return project


def _parse_yaml(text: str, path: Path) -> Manifest | Lock:
    document = formats.yaml_tree.load(text, shown(path))
    keys = {(key.text or "").lower() for key, _ in document.pairs or ()}
    if "environments" in keys:
        return formats.pixi_lock.read_pixi_lock(document, path)
    if "metadata" in keys and (document.children("package") or {"version", "package"} & keys):
        return formats.conda_lock.read_conda_lock(document, path)
    manifest = formats.environment_yml.read_environment(document, text, path)
    if not keys & {"dependencies", "channels"} and not (keys and keys <= set(formats.environment_yml.KEYS)):
        raise Line(shown(path), document.line, []).error(
            "this YAML has no `dependencies`, and is not a lock", "list the packages under `dependencies:`"
        )
    return manifest
