"""Try edits until a program gives the reference's results on a stack on which it did not."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from envcheck.base.values import replace
from envcheck.commands.upgrade.findings import Judgement, Proposal
from envcheck.solve.candidates import Candidate, Tree

_MOST_PROPOSALS = 6  # For one failure.
_MOST_EDITS = 40
_MOST_EDITS_OF_A_LINE = 3


@dataclass
class Porter:
    """`reasons` has, for each tree that was found, the proposals that made it."""

    judge: Callable[[Candidate], Judgement]
    proposals: Callable[[Judgement], Iterable[Proposal]]
    reasons: dict[Tree, tuple[Proposal, ...]] = field(default_factory=dict)

    def port(self, found: Judgement) -> Tree | None:
        """Return code that gives the same results on the candidate. Edits that stop short of that are dropped."""
        for _ in range(_MOST_EDITS):
            step = self._past(found, _MOST_EDITS_OF_A_LINE)
            if step is None:
                return None
            if step.is_same:
                return step.candidate.tree
            found = step
        return None

    def _past(self, found: Judgement, depth: int) -> Judgement | None:
        """Return the trial of the first edits with which the first failure's statement is in order."""
        failure, tree = found.failures[0], found.candidate.tree
        tried: set[Tree] = {tree}
        for proposal in self.proposals(found):
            edited = replace(tree, edits=tuple(sorted((dict(tree.edits) | dict(proposal.files)).items())))
            if edited in tried:
                continue
            tried.add(edited)
            self.reasons[edited] = (*self.reasons.get(tree, ()), proposal)
            label = f"{found.candidate.label.partition(', after ')[0]}, after {proposal.why}"
            now = self.judge(Candidate(label, found.candidate.stack, edited))
            if now.is_same:
                return now
            new = now.failures[0]
            if new.place != failure.place and not _is_worse(now, found):
                return now
            is_other_trouble = new.place == failure.place and failure.is_crash and new.found != failure.found
            if is_other_trouble and depth > 1 and (deeper := self._past(now, depth - 1)):
                return deeper
            if len(tried) > _MOST_PROPOSALS:
                break
        return None


def _is_worse(now: Judgement, before: Judgement) -> bool:
    """Return whether an edit has made trouble earlier in the program."""
    return now.failures[0].position < before.failures[0].position
