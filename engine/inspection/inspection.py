"""One run of a reasoner over a batch of problems, kept open for questions."""

from collections.abc import Iterable, Sequence

import numpy as np

from rolelogic.grounding.ground_program import Grounding
from rolelogic.grounding.runaways import ROOM
from rolelogic.grounding.storage import Evidence
from rolelogic.inference.relaxation import Relaxation, World
from rolelogic.inference.sites import Sites
from rolelogic.inspection.queries import Answers, Questions, asked, settled
from rolelogic.inspection.rules import RuleBook
from rolelogic.language.diagnostics import Place
from rolelogic.language.formulae import Atom, Formula
from rolelogic.language.program import Row
from rolelogic.models.reasoner import Reasoner


class Inspection:
    """An atom is known by its number in the batch. Valid until `reasoner` reasons again."""

    def __init__(self, reasoner: Reasoner, problems: Sequence[Evidence]) -> None:
        self.reasoner, self.program, self.problems = reasoner, reasoner.program, problems
        self.book = RuleBook(self.program)
        self.reasoning = reasoner.reason(problems, ROOM)
        self.atoms, self.scores = self.reasoning.ground.atoms, self.reasoning.scores
        self.world = self.reasoning.solution.world
        self.names = self.atoms.named(np.arange(len(self.atoms)))
        self.problem_of: list[int] = [k for k in range(len(problems)) for _ in self.atoms_of(k)]
        self._numbers = {(self.problem_of[a], *name): a for a, name in enumerate(self.names)}

    def atoms_of(self, problem: int) -> range:
        return range(self.atoms.starts[problem], self.atoms.starts[problem + 1])

    def find(self, problem: int, predicate: str, row: Row) -> int | None:
        """The atom's number, if it is a candidate."""
        return self._numbers.get((problem, predicate, row))

    def exclusions(self, problem: int, world: World) -> list[Grounding]:
        """Where `world` gives a site several labels. Inference presolves these with no search."""
        own = self.atoms_of(problem)
        true = np.flatnonzero(world[own.start : own.stop])
        sites = self.atoms.site_of[own.start + true]
        repeated = true[1:][sites[1:] == sites[:-1]] + 1
        if not len(repeated):
            return []
        opened = Sites(self.reasoner.grounder, self.atoms).open(problem, repeated.tolist())
        return [grounding for grounding, _ in opened]

    def relaxation(self, problem: int) -> Relaxation:
        """The problem's integer program, with the constraints that were presolved."""
        own, known = self.atoms_of(problem), self.reasoning.solution.relaxations
        if problem not in known:
            known[problem] = Relaxation([0.0, *self.scores[own.start : own.stop].tolist()])
        for grounding in self.exclusions(problem, self.scores > 0):
            if grounding not in known[problem].cuts:
                known[problem].add(grounding, None)
        return known[problem]

    def conflict(self, problem: int) -> list[Place]:
        """Hard formulae that no world of this problem satisfies together, if there are such."""
        relaxation = self.reasoning.solution.relaxations.get(problem)
        return [self.program.formulae[n].place for n in relaxation.conflict] if relaxation else []

    def ask(self, questions: Sequence[Formula], problems: Iterable[int]) -> list[Answers]:
        """The solutions of each question, where hidden atoms are as in the best world."""
        return self._ask(questions, {problem: [] for problem in problems})

    def ask_about(self, questions: Sequence[Formula], atoms: Iterable[int]) -> list[Answers]:
        """The same in the problems of `atoms`, which are those that `asked` holds for."""
        return self._ask(questions, self._by_problem(atoms))

    def seconds(self, questions: Sequence[Formula], atoms: Iterable[int]) -> list[float]:
        """What each question of `ask_about` takes."""
        return Questions(self.program, questions).seconds(self._settled(self._by_problem(atoms)))

    def _by_problem(self, atoms: Iterable[int]) -> dict[int, list[int]]:
        about: dict[int, list[int]] = {}
        for atom in atoms:
            about.setdefault(self.problem_of[atom], []).append(atom)
        return about

    def _ask(self, questions: Sequence[Formula], about: dict[int, list[int]]) -> list[Answers]:
        if not (questions and about):
            return [{} for _ in questions]
        return Questions(self.program, questions).solutions(self._settled(about))

    def _settled(self, about: dict[int, list[int]]) -> dict[int, Evidence]:
        problems = {}
        for problem, wanted in about.items():
            facts: dict[str, list[Row]] = {}
            for atom in self.atoms_of(problem):
                name, row = self.names[atom]
                facts.setdefault(self.program.hidden[name].candidates, []).append(row)
                if self.world[atom]:
                    facts.setdefault(name, []).append(row)
            for name, row in map(self.names.__getitem__, wanted):
                facts.setdefault(asked(Atom(name, ())).predicate, []).append(row)
            problems[problem] = settled(self.program, self.problems[problem], facts)
        return problems
