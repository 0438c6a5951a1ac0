"""The one filter for all that envcheck writes for others: reports, errors, pages, records and archives.

It knows secrets by their values, which it learns from variables, `.env` files and the program's own code. It also
knows the look of one: a login in an address, a service's token, or a value after a secret's name.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from urllib.parse import quote, unquote

from envcheck.base.text import redact

STARS = "***"
_SHORTEST = 6
_PIECE = 8  # A secret that has been cut short is still known by so many of its characters.
_SECRET_NAME = re.compile(
    r"(?i)(token|secret|passw(or)?d|passphrase|credentials?|apikey|cookie|authorization)s?(_\w{1,12})?$"
    r"|(^|[\W_])(api|access|private|auth|secret|license)[-_]?key"
    r"|(?-i:(^|_)(KEY|JWT|PAT|PASS|AUTH|DSN)$|_PWD?$)"
)
_NAMES_A_PLACE = re.compile(r"(?i)[-_](file|path|dir|sock|ids?|url|type|len|length|count|name)$")
_PASSWORD_IN_ADDRESS = re.compile(r"://[^\s/@:]*:(?!\d+/)([^\s@]{1,200})@|://([^\s/@:]{16,})@")
_NAMED_VALUE = re.compile(
    r"""(?<![\w-])([\w-]{3,40})\\?["']?\]? ?[=:] ?[bfru]{0,2}?\\?["']?"""
    r"(?:Bearer |Basic |Token )?([\w./+=~!@#$%^*-]{6,200})"
)
_IN_A_SECRET_NAME = re.compile(r"(?i)token|secret|pass|key|auth|credential|cookie|webhook|(?-i:JWT|PAT|DSN|_PW)")
_SETTING = re.compile(
    r"""(?m)^[ \t"']*([\w.-]{2,40})["']?[^\S\n]*[=:][^\S\n]*["']?([^\s"']{3,200})["',]*[ \t\r]*(?:[#;].*)?$"""
)
_LONG_WORD = re.compile(r"[\w-]{16}|PRIVATE KEY")
_SERVICES = "aws azure_storage_key discord github_token gitlab_token jwt npm openai pypi_token sendgrid slack stripe"


@dataclass
class SecretFilter:
    """Without `detects`, only the known values and logins are found, and the detector is never loaded."""

    detects: bool = True
    values: set[str] = field(default_factory=set)
    _known_code: set[int] = field(default_factory=set)

    def learn_variables(self, variables: Mapping[str, str]) -> None:
        """Learn the values that have a secret's name, and the passwords in addresses."""
        for name, value in variables.items():
            if is_secret_name(name) and not value.startswith(("/", "~")):
                self._learn(value)
            for match in _PASSWORD_IN_ADDRESS.finditer(value):
                self._learn(match[1] or match[2], shortest=3)
                self._learn(unquote(match[1] or match[2]))

    def learn_command(self, words: Sequence[str]) -> None:
        """Learn the values of the flags that have a secret's name."""
        for flag, following in zip(words, [*words[1:], ""], strict=True):
            name, equals, value = flag.partition("=")
            if name.startswith("-") and (equals or not following.startswith("-")):
                self.learn_variables({name.lstrip("-"): value if equals else following})

    def learn_settings(self, text: str) -> None:
        """Learn the values that have a secret's name in a file of settings, such as INI, TOML or YAML."""
        for name, value in _SETTING.findall(text):
            self.learn_variables({name: value})

    def learn_dotenv(self, variables: Mapping[str, str]) -> None:
        """Learn a `.env` file. Whatever its name, a value there is a secret unless it is a word, a number or a path."""
        self.learn_variables(variables)
        for value in variables.values():
            is_plain = re.fullmatch(r"[A-Za-z_ ]+|[-+.\deE]+|[~.]?/.*|[\w./-]*/[\w./-]{0,20}|\w+://[^@?]*", value)
            if len(value) >= _PIECE and not is_plain:
                self._learn(value)

    def learn_code(self, code: str) -> None:
        """Learn the literals in some code that look like secrets."""
        if hash(code) in self._known_code:  # Each trial of a search runs the same files.
            return
        self._known_code.add(hash(code))
        self.values.update(self.found_in(code))
        for row in filter(_LONG_WORD.search, code.split("\n")):
            self.values.update(_random_literals(row[:2000]))

    def text(self, text: str) -> str:
        """Return a text with stars for each secret, and for each piece of one."""
        text = redact(self.replaced(text, lambda _secret: STARS))
        pieces = _pieces_of(frozenset(self.values))
        covered: list[int] = []
        for start in range(len(text) - _PIECE + 1) if pieces else ():
            if text[start : start + _PIECE] in pieces:
                covered += range(max(start, covered[-1] + 1 if covered else 0), start + _PIECE)
        marked = set(covered)
        if not marked:
            return text
        kept = ("\0" if index in marked else letter for index, letter in enumerate(text))
        return re.sub("\0+", STARS, "".join(kept))

    def replaced(self, text: str, stand_in: Callable[[str], str], more: Iterable[str] = ()) -> str:
        """Return a text with a stand-in for each whole secret, and for some more values."""
        present = {value for value in (*self._spellings(), *more) if value in text}
        present.update(self.found_in(text))
        if not present:
            return text
        pattern = "|".join(map(re.escape, sorted(present, key=len, reverse=True)))
        return re.sub(pattern, lambda match: stand_in(match[0]), text)

    def is_in(self, content: bytes) -> bool:
        """Return whether some bytes hold a known secret, in one of the encodings that files and arrays have."""
        encodings = ("utf-8", "utf-16-le", "utf-32-le")
        return any(value.encode(name, "replace") in content for value in self._spellings() for name in encodings)

    def found_in(self, text: str) -> Iterator[str]:
        """Yield what looks like a secret."""
        for match in _PASSWORD_IN_ADDRESS.finditer(text) if "://" in text else ():
            if not re.match(r"[$*{%<]", password := match[1] or match[2]):
                yield password
        if not self.detects:
            return
        for name, value in _NAMED_VALUE.findall(text) if _IN_A_SECRET_NAME.search(text) else ():
            if is_secret_name(name) and re.search(r"\d", value) and re.search("[A-Za-z]{2}", value):
                yield value
        yield from tokens_of_services(text)

    def _learn(self, value: str, shortest: int = _SHORTEST) -> None:
        for line in map(str.strip, value.splitlines()):
            if len(line) >= shortest and not re.fullmatch(r"(?i)\d{1,7}|false|true|none|\$\{?\w+\}?", line):
                self.values.add(line)

    def _spellings(self) -> frozenset[str]:
        return _spellings_of(frozenset(self.values))


def is_secret_name(name: str) -> bool:
    """Return whether the name of a variable or a key says that it holds a secret. `tokenizer` does not."""
    if "webhook" in name.lower():  # Its address is all that it takes to use one.
        return True
    return _SECRET_NAME.search(name) is not None and not _NAMES_A_PLACE.search(name)


def tokens_of_services(text: str) -> Iterator[str]:
    """Yield the tokens that detect-secrets knows by their form."""
    for row in filter(_LONG_WORD.search, text.split("\n")):
        for pattern in _patterns_of_services():
            yield from (match[0] for match in pattern.finditer(row))


def load_detectors() -> None:
    """Load now what filtering will need, for a caller that is waiting anyway."""
    _patterns_of_services()


@cache
def _patterns_of_services() -> list[re.Pattern[str]]:
    from detect_secrets.plugins.base import RegexBasedDetector  # It is slow to load.

    modules = [import_module(f"detect_secrets.plugins.{name}").__name__ for name in _SERVICES.split()]
    detectors = [kind for kind in RegexBasedDetector.__subclasses__() if kind.__module__ in modules]
    return [pattern for kind in detectors for pattern in kind().denylist]


def _random_literals(row: str) -> Iterator[str]:
    """Yield the quoted texts in a line of code that are too random to be words."""
    from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString, HexHighEntropyString

    for detector, shortest in ((Base64HighEntropyString(), 20), (HexHighEntropyString(), 32)):
        for text in detector.analyze_string(row):
            is_random = detector.calculate_shannon_entropy(text) > detector.entropy_limit
            if is_random and len(text) >= shortest and re.search(r"\d", text):
                yield text


@cache
def _spellings_of(values: frozenset[str]) -> frozenset[str]:
    """Return some values as they stand in a text, an address, JSON and Python's `repr`."""
    spelled = (
        (value, quote(value, "", errors="replace"), json.dumps(value)[1:-1], repr(value)[1:-1]) for value in values
    )
    return frozenset(spelling for group in spelled for spelling in group)


@cache
def _pieces_of(values: frozenset[str]) -> frozenset[str]:
    """Return the pieces of some values. One that is a plain word or a number could stand in any text."""
    pieces = {value[start : start + _PIECE] for value in values for start in range(len(value) - _PIECE + 1)}
    return frozenset(piece for piece in pieces if not re.fullmatch(r"[A-Z]?[a-z_ ./:-]+|[\d.-]+", piece))
