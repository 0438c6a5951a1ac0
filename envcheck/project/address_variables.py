"""The values of the variables that addresses name, and how to keep them out of locks and messages."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from urllib.parse import quote

from msgspec import Struct

from envcheck.base.errors import Problem
from envcheck.base.text import VARIABLE, redact
from envcheck.base.values import replace
from envcheck.project.locks import Lock

_ADDRESS = re.compile(r"https?://\S+")
_SECRET_NAME = re.compile(r"TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL|(^|_)(KEY|JWT|PAT)($|_)")
_ASSIGNMENT = re.compile(r"""(?<![\w-])(--[\w-]+|[\w-]+(?==))(=| +(?!-))('[^']*'|"[^"]*"|\S+)""")
_NAMED_TEXT = re.compile(r"""(?<![\w-])([\w-]+)(\\?["']?\]? *[=:] *\\?["'])([^"'\\]+)""")
_SHORTEST = 3  # A shorter value hides nothing, and would be found in every address.


def hidden_in_command(words: Sequence[str], environ: Mapping[str, str]) -> list[str]:
    """Return a command's words with stars for logins, for secret variables' values, and after a secret's name."""
    values = [value for name, value in environ.items() if _SECRET_NAME.search(name) and len(value) >= 8]
    hidden = []
    for before, word in zip(["", *words], words, strict=False):
        if before.startswith("-") and "=" not in before and _is_secret_name(before):
            word = "***"
        for value in values:
            word = word.replace(value, "***")
        hidden.append(_ASSIGNMENT.sub(_hidden_value, redact(word)))
    return hidden


def hidden_in_code(row: str) -> str:
    """Return a line of code with stars for logins, and for a quoted text that is given a secret's name."""

    def hidden(match: re.Match[str]) -> str:
        if _is_secret_name(match[1]):
            return f"{match[1]}{match[2]}***"
        return match[0]

    return _NAMED_TEXT.sub(hidden, redact(row))


def _is_secret_name(name: str) -> bool:
    """Return whether the name of a variable or a flag says that it holds a secret. `--tokenizer` does not."""
    return re.search(r"(?i)(token|secret|password|passwd|credentials?|(api|access|private)[-_]?key)$", name) is not None


def _hidden_value(match: re.Match[str]) -> str:
    if _is_secret_name(match[1]) and not match[3].startswith(("$", '"$')):
        return f"{match[1]}{match[2]}***"
    return match[0]


class AddressVariables(Struct, frozen=True):
    """Variables by name."""

    values: Mapping[str, str]

    @classmethod
    def named_in(cls, sources: Iterable[object], environ: Mapping[str, str]) -> "AddressVariables":
        """Return the variables that any manifest, lock or setting among the sources refers to.

        One that is named like a secret counts too, since a shell or pip may have filled it in already.
        """
        names = {braced or bare for source in sources for braced, bare in VARIABLE.findall(str(source))}
        names |= {name for name in environ if _SECRET_NAME.search(name) and len(environ[name]) >= 8}
        return cls({name: environ[name] for name in sorted(names) if len(environ.get(name, "")) >= _SHORTEST})

    def hide(self, text: str) -> str:
        """Return a text whose addresses have `${NAME}` in place of each value. Other words are left alone."""
        names = {spelling: name for name, value in self.values.items() for spelling in (value, quote(value))}
        pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        if names:
            return _ADDRESS.sub(lambda url: re.sub(pattern, lambda found: f"${{{names[found[0]]}}}", url[0]), text)
        return text

    def hidden_in(self, lock: Lock) -> Lock:
        """Return a lock whose addresses name the variables, which `sync` fills in again."""
        packages = (
            replace(
                item,
                files=tuple(replace(file, url=self.hide(file.url)) for file in item.files),
                source=item.source and replace(item.source, url=self.hide(item.source.url)),
            )
            for item in lock.packages
        )
        return replace(lock, packages=tuple(packages), channels=tuple(map(self.hide, lock.channels)))

    @contextmanager
    def hidden_in_errors(self) -> Iterator[None]:
        """Hide the values in what a tool has said of its failure."""
        try:
            yield
        except Problem as error:
            error.message, error.detail = self.hide(error.message), error.detail and self.hide(error.detail)
            error.args = (error.message,)
            raise error from None
