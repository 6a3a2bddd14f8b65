"""What the workbench computes. Each request brings the text and the rules; the last are kept."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from rolelogic.errors import RolelogicError
from rolelogic.formats import plain
from rolelogic.inspection.cases import Case, Subject
from rolelogic.inspection.changes import Edit, place_of
from rolelogic.inspection.comparison import Comparison
from rolelogic.inspection.explanations import accounts
from rolelogic.inspection.fact_explanations import fact_lines
from rolelogic.inspection.facts import read_fact, read_query
from rolelogic.inspection.parses import ParseCache, parse
from rolelogic.inspection.printing import answer_lines
from rolelogic.inspection.tasks import open_task
from rolelogic.inspection.why_not import WhyNot, concerns, occurrences
from rolelogic.language.checker import check, diagnose
from rolelogic.language.diagnostics import Diagnostic, RuleError
from rolelogic.language.sources import Sources
from rolelogic.models import weights_file
from rolelogic.models.fingerprints import needs_training
from rolelogic.models.reasoner import Reasoner
from rolelogic.pages import rendering
from rolelogic.pages.views import key_of, view
from rolelogic.syntax.document import Document

Reply = dict[str, Any]
SENTENCES = 200  # the most that are shown
_UNSAVED = Path("unsaved.mln")


@dataclass(frozen=True, slots=True)
class Setup:
    model: str = "roles"
    rules: Sequence[str] = ()  # added as they are
    edited: Path | None = None
    cache: bool = True
    encoding: str = "utf-8"


class Session:
    def __init__(self, setup: Setup) -> None:
        self.task = open_task(setup.model, setup.rules, setup.encoding)
        self._parse = ParseCache() if setup.cache else parse
        self._path = setup.edited or _UNSAVED
        loaded = self.task.loaded
        self._base = _without(loaded.sources, self._path)
        self._before = self._reasoner(self._base)
        self._with('ready("to parse").')  # so that the first edit does not wait for Lark
        _, self._trained = weights_file.read(loaded.folder.path / weights_file.NAME)
        self._document: Document | str | None = None
        self._parsed: Sequence[Document] = []
        self._subjects: list[Subject] = []
        self._cut = False
        self._old: list[Case] = []
        self._rules: str | None = None
        self._sources, self._after = self._base, self._before
        self._new: list[Case] | None = None

    def read(self, document: Document | str) -> None:
        """Labels the text without the edited rules."""
        if document != self._document:
            whole = plain.document("text", document) if isinstance(document, str) else document
            self._document, self._subjects, self._old = None, [], []
            self._parsed = self._parse([whole], self.task.DEPENDENCIES)
            self._take(self._before)
            self._document, self._new = document, None

    def _take(self, reasoner: Reasoner) -> None:
        found = list(islice(self.task.subjects(self._parsed, parse, reasoner), SENTENCES + 1))
        subjects, self._cut = found[:SENTENCES], len(found) > SENTENCES
        problems = [[(s.sentence, s.evidence) for s in own] for own in (subjects, self._subjects)]
        if problems[0] != problems[1]:
            self._subjects = subjects
            self._old = self._cases(self._before)

    def answer(self, action: str, rules: str, *arguments: str) -> Reply:
        """`action` is one of the methods below."""
        try:
            if rules != self._rules:
                sources = self._with(rules)
                self._after = self._reasoner(sources)
                self._rules, self._sources, self._new = rules, sources, None
            if self._new is None:
                if self.task.STAGED:  # the rules may find other entities
                    self._take(self._after)
                self._new = self._cases(self._after)
        except RuleError as error:
            return {"faulty": True, "diagnostics": self._listed(error.diagnostics)}
        reply: Reply = getattr(self, action)(self._new, *arguments)
        return reply

    def labels(self, cases: Sequence[Case]) -> Reply:
        pairs = zip(self._old, cases, strict=True)
        views = (view(new, earlier=old) for old, new in pairs if not new.IS_SEQUEL)
        note = f"Only the first {SENTENCES} sentences are shown." if self._cut else ""
        return {"html": rendering.sentences(views), "note": note}

    def warnings(self, cases: Sequence[Case]) -> Reply:
        ranks = range(len(self._base.read) + 1, len(self._sources.read) + 1)
        found = diagnose(self._sources, self.task.EVIDENCE, ranks)
        program = self._after.program
        if any(f.learned and f.place.source.rank in ranks for f in program.formulae):
            untrained = needs_training(program, self._trained)
            found += (warning for warning in untrained if warning.place.source.rank in ranks)
        return {"diagnostics": self._listed(found)}

    def diff(self, cases: Sequence[Case]) -> Reply:
        task = self.task
        weights, queries = task.loaded.weights, task.loaded.compiled.queries
        edit = Edit(self._sources, self._added, task.EVIDENCE, weights, queries, self._before)
        comparison = Comparison(task, edit)
        changes = list(comparison.between(self._old, cases)) if cases else []
        return _printed([*comparison.summary(), "", *changes])

    def explain(self, cases: Sequence[Case], key: str) -> Reply:
        """Why a label is given; or if the edit has removed it, why it is not."""
        for old, new in zip(self._old, cases, strict=True):
            for atom in (atom for atom in new.labels if key_of(new, atom) == key):
                return _printed(accounts(cases, [atom])[atom])
            for p, i, role in (old.parts(a) for a in old.labels if key_of(old, a) == key):
                narrowed = replace(new, trigger=old.words(p))
                return _printed(WhyNot(narrowed, role, self._added).lines(old.words(i)))
        return _printed(["This label is no longer given."])

    def why_not(self, cases: Sequence[Case], role: str, text: str) -> Reply:
        found = [
            case for case in cases if occurrences(case.sentence, text) and concerns(case, role)
        ]
        if not found:
            raise RolelogicError(f"No sentence has the words {text!r}; give whole words.")
        return _printed(line for c in found for line in WhyNot(c, role, self._added).lines(text))

    def query(self, cases: Sequence[Case], text: str) -> Reply:
        return _printed(answer_lines(cases, read_query(self._sources, self.task.EVIDENCE, text)))

    def prove(self, cases: Sequence[Case], text: str) -> Reply:
        fact = read_fact(self._sources, self.task.EVIDENCE, text)
        return _printed(fact_lines(cases, fact))

    @property
    def _added(self) -> set[str]:
        return {file.source.name for file in self._sources.files[len(self._base.files) :]}

    def _with(self, rules: str) -> Sources:
        sources = self._base.copy()
        sources.add_file(self._path, Path(self._path.name), text=rules)
        return sources

    def _reasoner(self, sources: Sources) -> Reasoner:
        program, loaded = check(sources, self.task.EVIDENCE), self.task.loaded
        return Reasoner(program, loaded.weights, loaded.compiled.queries)

    def _cases(self, reasoner: Reasoner) -> list[Case]:
        return self.task.cases(self._subjects, reasoner=reasoner) if self._subjects else []

    def _listed(self, diagnostics: Iterable[Diagnostic]) -> list[Reply]:
        """`line` is None for a fault that shows in another file."""
        return [
            {
                "place": str(d.place),
                "line": d.place.line if d.place.source.rank == len(self._base.read) + 1 else None,
                "column": d.place.column,
                "width": d.place.width,
                "severity": d.severity,
                "problem": d.problem,
                "advice": d.advice,
            }
            for d in diagnostics
        ]


def _without(sources: Sources, path: Path) -> Sources:
    """The edited file may be one of the model's own."""
    own = {f.source for f in sources.files if f.real == os.path.realpath(path)}
    rest = sources.copy()
    rest.files = [file for file in sources.files if file.source not in own]
    rest.statements = [s for s in sources.statements if place_of(s).source not in own]
    return rest


def _printed(lines: Iterable[str]) -> Reply:
    return {"html": rendering.lines(lines)}
