"""The labels that an edit adds, removes or changes, and how they stand against gold labels."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rolelogic.evaluation.roles import Counts
from rolelogic.inspection.cases import Case, Span, Subject, Task
from rolelogic.inspection.changes import Change, Edit, Named
from rolelogic.inspection.reach import Reach
from rolelogic.language.program import Row

Phrase = tuple[int, str, tuple[Span, ...]]  # a trigger's node, a predicate, and the other words
_MARKS = {"added": "+", "removed": "-", "changed": "~"}
_VERDICTS = ("fixed", "broke", "still wrong")
_CONTEXT = 5  # words on each side


@dataclass
class Comparison:
    """It takes the sentences a group at a time, and keeps the totals."""

    task: Task
    edit: Edit
    sentences: int = 0
    conflicts: int = 0
    _totals: Counter[str] = field(default_factory=Counter)
    _by_rule: dict[str, Counter[str]] = field(default_factory=dict)
    _scores: tuple[Counts, Counts] = (Counts(), Counts())

    @cached_property
    def _reach(self) -> Reach:
        return Reach(self.edit, self.task.reasoner.program)

    def affected(self, subjects: Sequence[Subject]) -> list[Subject]:
        """Those that are worth `lines`. The others are counted as unchanged."""
        if self.task.STAGED:
            return list(subjects)
        pairs = list(zip(subjects, self._reach.of([s.evidence for s in subjects]), strict=True))
        same = [subject for subject, reached in pairs if not reached]
        self.sentences += len(same)
        if known := [subject for subject in same if subject.gold is not None]:
            counts = self.task.counts(self.task.cases(known))
            self._scores = self._scores[0] + counts, self._scores[1] + counts
        return [subject for subject, reached in pairs if reached]

    def lines(self, subjects: Sequence[Subject]) -> Iterator[str]:
        old = self.task.cases(subjects, reasoner=self.edit.before)
        return self.between(old, self.task.cases(subjects))

    def between(self, old: Sequence[Case], new: Sequence[Case]) -> Iterator[str]:
        """The same subjects without and with the edit."""
        changes: dict[int, dict[Named, Change]] = {}
        for name, change in self.edit.changes(old[0].inspection, new[0].inspection).items():
            k, predicate, _ = name
            # What comes or goes with an earlier problem's label is no news.
            both = all(side[k].inspection.find(*name) is not None for side in (old, new))
            if new[k].is_label(predicate) and (both or change.causes or not new[k].IS_SEQUEL):
                changes.setdefault(name[0], {})[name] = change
        self.sentences += sum(not case.IS_SEQUEL for case in new)
        if any(case.subject.gold is not None for case in new):
            was, now = self._scores
            self._scores = was + self.task.counts(old), now + self.task.counts(new)
        for k, case in enumerate(new):
            if not case.IS_SEQUEL:
                own = [k, case.sequel.problem] if case.sequel else [k]
                conflict = [line for n in own for line in new[n].conflict() or old[n].conflict()]
                self.conflicts += bool(conflict)
                found = (line for n in own for line in self._sentence(new[n], changes.get(n, {})))
                if lines := conflict or list(found):
                    self._totals["sentences"] += 1
                    yield from (case.heading, *lines, "")

    def _sentence(self, case: Case, changes: dict[Named, Change]) -> Iterator[str]:
        phrases: dict[Phrase, list[tuple[str, Change]]] = {}
        for (_, name, row), change in changes.items():
            phrases.setdefault(_phrase(case, name, row), []).append(
                (case.role_of(name, row), change)
            )
        gold = case.subject.gold is not None
        right = _by_phrase(case, _gold(case)) if phrases else {}
        given = _by_phrase(case, map(case.inspection.names.__getitem__, case.labels))
        for phrase, own in sorted(phrases.items(), key=lambda item: item[0]):
            p, span = phrase[0], (case.span(phrase[0]), *phrase[2])[-1]
            old, new = ("/".join(r for r, c in own if c.gained == side) for side in (False, True))
            if old == new:  # the role moved to another node with the same words
                continue
            kind = "changed" if old and new else "added" if new else "removed"
            outcomes, note = [kind], ""
            if gold:
                wanted, now = right.get(phrase, set()), given.get(phrase, set())
                was = now ^ {role for role, _ in own}
                outcomes.append(_VERDICTS[0 if now == wanted else 1 if was == wanted else 2])
                note = f"  ({outcomes[-1]}; gold: {'/'.join(sorted(wanted)) or 'no role'})"
            role = " -> ".join(filter(None, (old, new)))
            yield f"  {_MARKS[kind]} {case.words(p)}: {role}  {_in_context(case, *span)}{note}"
            direct = [change for _, change in own if change.causes and not change.indirect]
            places = (place for change in direct or [c for _, c in own] for place in change.causes)
            causes = list(dict.fromkeys(map(str, places)))
            how = "following another change, by" if causes and not direct else "by"
            yield f"      {how} {', '.join(causes) or 'the added rules together'}"
            self._totals.update(outcomes)
            for cause in causes:
                self._by_rule.setdefault(cause, Counter()).update(outcomes)

    def summary(self) -> Iterator[str]:
        totals, (before, after) = self._totals, self._scores
        scored = before != Counts() or after != Counts()
        kinds = [*_MARKS, *(_VERDICTS if scored else ())]
        counts = ", ".join(f"{totals[kind]} {kind}" for kind in _MARKS)
        yield f"{totals['sentences']} of {self.sentences} sentence(s) differ: {counts}."
        for rule, own in self._by_rule.items():
            yield f"  {rule}: {', '.join(f'{own[kind]} {kind}' for kind in kinds if own[kind])}"
        if scored:
            yield f"Against the gold labels: {', '.join(f'{totals[v]} {v}' for v in _VERDICTS)}."
            for name in ("precision", "recall", "f1"):
                old, new = getattr(before, name), getattr(after, name)
                yield f"  {name.capitalize():<9} {old:6.2f} -> {new:6.2f} ({new - old:+.2f})"


def _phrase(case: Case, name: str, row: Row) -> Phrase:
    return int(row[0]), name, tuple(map(case.span, row[1:-1]))


def _gold(case: Case) -> Iterator[tuple[str, Row]]:
    for name, rows in (case.subject.gold or {}).items():
        yield from ((name, row) for row in rows if case.is_label(name) and row[-2] in case.nodes)


def _by_phrase(case: Case, labels: Iterable[tuple[str, Row]]) -> dict[Phrase, set[str]]:
    found: dict[Phrase, set[str]] = {}
    for name, row in labels:
        found.setdefault(_phrase(case, name, row), set()).add(case.role_of(name, row))
    return found


def _in_context(case: Case, start: int, end: int) -> str:
    words = case.sentence.words
    left, right = words[max(0, start - _CONTEXT) : start], words[end : end + _CONTEXT]
    parts = ["…"] * (start > _CONTEXT) + [*left, f"[{case.sentence.phrase(start, end)}]", *right]
    return " ".join(parts + ["…"] * (end + _CONTEXT < len(words)))
