"""How loud a fault is for a project."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from envcheck.model.faults import Fault
from envcheck.model.report import Severity
from envcheck.model.usage import Usage, Use


@dataclass
class Exposure:
    """A project's code and settings."""

    usage: Usage
    ignored: Mapping[str, str] = field(default_factory=dict)
    named: Collection[str] = ()

    def use(self, fault: Fault) -> Use | None:
        """The use that the fault is likeliest to hurt."""
        return next(iter(self.usage.of(fault)), None)

    def severity(self, fault: Fault) -> Severity:
        """How loud the fault is when it is present."""
        if fault.id in self.ignored or fault.reach == "advisory":
            return "note"
        if fault.reach == "everyone" or fault.id in self.named:
            return "error"
        use = self.use(fault)
        return "error" if use and use.chance == "likely" else "warning"
