"""Where a line came from, for the errors and warnings about it."""

from msgspec import Struct

from envcheck.base.errors import EnvcheckError
from envcheck.base.report import Finding
from envcheck.base.text import redact


class Line(Struct, frozen=True):
    """A line of a file, and the list that collects the file's warnings."""

    file: str
    number: int | None
    warnings: list[Finding]

    def error(self, message: str, hint: str | None) -> EnvcheckError:
        """Return an error about this line."""
        return EnvcheckError(message, file=self.file, line=self.number, hint=hint)

    def warn(self, message: str, hint: str | None = None, package: str | None = None) -> None:
        """Note that the line was read in a way that its author may not expect."""
        self.warnings.append(Finding("input", "warning", message, package, file=self.file, line=self.number, hint=hint))

    def unchecked(self, message: str, hint: str) -> None:
        """Note that requirements on this line could not be read."""
        self.warnings.append(Finding("unchecked", "warning", message, file=self.file, line=self.number, hint=hint))


def quoted(text: str) -> str:
    """Text from a file, short enough for a message."""
    text = redact(text)  # First, so that the cut cannot leave half a password.
    return f"`{text}`" if len(text) <= 120 else f"`{text[:117]}...`"
