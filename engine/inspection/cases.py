"""Sentences under inspection, and the words for their nodes and labels, whatever the task."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar, NamedTuple, TypeVar

from rolelogic.evaluation.roles import Counts
from rolelogic.formats.readable import one_line
from rolelogic.grounding.storage import Evidence
from rolelogic.inspection.inspection import Inspection
from rolelogic.inspection.queries import Values
from rolelogic.inspection.rules import fact_text
from rolelogic.language.formulae import Formula, Value
from rolelogic.language.printer import constant_text
from rolelogic.language.program import Row
from rolelogic.models.loading import Loaded
from rolelogic.models.reasoner import Reasoner
from rolelogic.syntax.document import Document, Sentence

Span = tuple[int, int]  # of words
Parse = Callable[[Sequence[Document], bool], Sequence[Document]]  # the flag asks for dependencies
Meant = tuple[str, list[Row]]  # a hidden predicate, and the atoms that would each be one label
Item = TypeVar("Item")
_SENTENCES = 128
_QUOTED = 60


class Node(NamedTuple):
    node: int
    parent: int | None
    type: str
    text: str


@dataclass(frozen=True, slots=True)
class Subject:
    """A sentence as a task puts it to the rules."""

    sentence: Sentence
    evidence: Evidence
    gold: Mapping[str, Iterable[Row]] | None = None  # the right atoms, where the input has them
    detail: Any = None  # what else the task's cases need


@dataclass(frozen=True)
class Case(ABC):
    """One sentence of an inspection. `trigger` narrows it to the predicates of a word or lemma.

    A label links a trigger's node to another in a role, or else gives a trigger its type.
    """

    inspection: Inspection
    problem: int
    subject: Subject
    trigger: str | None = None
    sequel: "Case | None" = None  # a later problem of the sentence, which this one's labels set
    least: float | None = None  # the score under which labels are left out

    LINK: ClassVar[str]  # the hidden predicate of links
    TYPE: ClassVar[str | None] = None  # that of types, if triggers are decided too
    NODE: ClassVar[str] = "node"  # the type of nodes in the rule files
    VARIABLE: ClassVar[str] = "p"  # what the rule files call a trigger
    TRIGGER: ClassVar[str | None] = None  # the predicate of triggers, if they are observed
    UNPRUNED: ClassVar[str | None] = None  # that of the links which the patterns look at
    IS_SEQUEL: ClassVar[bool] = False

    @property
    @abstractmethod
    def triggers(self) -> list[int]:
        """The nodes that are triggers, or that may be."""

    @property
    @abstractmethod
    def nodes(self) -> Mapping[int, Node]:
        """All that a rule may name."""

    @abstractmethod
    def span(self, node: Value) -> Span: ...

    def nodes_at(self, span: Span) -> list[int]:
        """The nodes that a user may mean by these words."""
        return [node for node in self.nodes if self.span(node) == span]

    @property
    def active(self) -> list[int]:
        """The triggers that are worth an account."""
        return self.triggers

    @property
    def shown(self) -> bool:
        return bool(self.triggers) or (self.trigger is None and not self.IS_SEQUEL)

    def answers_for(self, role: str) -> bool:
        """Whether this role is decided here, and not in another case of the sentence."""
        return True

    def meant(self, role: str, nodes: Sequence[int]) -> Iterator[Meant]:
        """The labels that a user may mean by a role and some words."""
        return ((self.LINK, [(p, i, role) for i in nodes]) for p in self.triggers)

    def role_of(self, name: str, row: Row) -> str:
        return str(row[-1])

    def notes(self, atom: int) -> Iterator[str]:
        """What else there is to say of a candidate."""
        yield from ()

    def outcome(self) -> Iterator[str]:
        """What is made of the labels, where that is more than the labels."""
        yield from ()

    @property
    def sentence(self) -> Sentence:
        return self.subject.sentence

    @property
    def place(self) -> str:
        return one_line(f"[{self.sentence.document}:{self.sentence.number}]")

    @property
    def heading(self) -> str:
        return f"{self.place} {one_line(self.sentence.text)}"

    @cached_property
    def depths(self) -> Mapping[int, int]:
        """Of the nodes of the tree, in the order in which it is shown."""
        found: dict[int, int] = {}
        for node, parent, *_ in self.nodes.values():
            found[node] = 0 if parent is None else found[parent] + 1
        return found

    @cached_property
    def atoms(self) -> list[int]:
        """The candidate labels, by trigger; its types first, and then from left to right."""
        names, triggers = self.inspection.names, set(self.triggers)
        own = (a for a in self.inspection.atoms_of(self.problem) if self.is_label(names[a][0]))
        kept = (a for a in own if names[a][1][0] in triggers)
        return sorted(kept, key=lambda a: (names[a][1][0], self.is_link(a), self.parts(a)))

    @property
    def labels(self) -> list[int]:
        true = [atom for atom in self.atoms if self.inspection.world[atom]]
        return true if self.least is None else [a for a in true if self.reaches(a, self.least)]

    def reaches(self, atom: int, least: float) -> bool:
        """Whether `--min-score` keeps this label."""
        return round(float(self.inspection.scores[atom]), 3) >= least

    def is_label(self, predicate: str) -> bool:
        return predicate in (self.LINK, self.TYPE)

    def is_link(self, atom: int) -> bool:
        return self.inspection.names[atom][0] == self.LINK

    def parts(self, atom: int) -> tuple[int, int, str]:
        return parts(self.inspection.names[atom][1])

    def words(self, node: Value) -> str:
        return self.sentence.phrase(*self.span(node))

    def quoted(self, node: Value) -> str:
        text = one_line(self.words(node))
        half = _QUOTED // 2
        return f'"{text}"' if len(text) <= _QUOTED else f'"{text[:half]} … {text[-half:]}"'

    def node(self, node: Value) -> str:
        return f"{node} ({self.nodes[int(node)].type} {self.quoted(node)})"

    def value(self, value: Value, type_name: str) -> str:
        is_node = type_name == self.NODE and value in self.nodes
        return self.node(value) if is_node else constant_text(value)

    def label(self, atom: int, trigger: int | None = None) -> str:
        """The role and its words; also its predicate, if that is another than `trigger`."""
        name, row = self.inspection.names[atom]
        if not self.is_label(name):
            return fact_text(name, row)
        p, i, _ = self.parts(atom)
        other = name != self.TYPE and trigger not in (None, p)
        text = f"{self.role_of(name, row)} {self.quoted(i)}"
        return f"{text} of {self.quoted(p)}" if other else text

    def conflict(self) -> list[str]:
        places = ", ".join(map(str, self.inspection.conflict(self.problem)))
        return [f"  No labels: these hard rules cannot all hold here: {places}"] if places else []


class Task(ABC):
    """A loaded model, with the way from documents to its problems."""

    loaded: Loaded
    least: float | None = None  # as `--min-score`
    EVIDENCE: ClassVar[Mapping[str, Sequence[Set[str]]]]  # as `checker.diagnose` takes it
    DEPENDENCIES: ClassVar[bool] = False  # whether it needs them of the parser
    UNSEEN: ClassVar[Sequence[str]] = ()  # hidden predicates that no case decides
    STAGED: ClassVar[bool] = False  # the rules have a part in making a problem's evidence

    @abstractmethod
    def subjects(
        self, documents: Sequence[Document], parse: Parse, reasoner: Reasoner | None = None
    ) -> Iterator[Subject]: ...

    @abstractmethod
    def annotated(
        self, given: str, form: str | None, encoding: str, parse: Parse
    ) -> Iterator[Subject]:
        """The subjects of one input, with its gold labels if it has any."""

    @abstractmethod
    def counts(self, cases: Sequence[Case]) -> Counts:
        """How the cases of one inspection stand against their gold labels."""

    @cached_property
    def reasoner(self) -> Reasoner:
        return Reasoner(self.loaded.compiled, self.loaded.weights)

    @abstractmethod
    def cases(
        self,
        subjects: Sequence[Subject],
        trigger: str | None = None,
        reasoner: Reasoner | None = None,
    ) -> list[Case]:
        """The subjects as one inspection, by the model's own rules unless others are given."""

    def explained(self, subjects: Sequence[Subject], trigger: str | None = None) -> list[Case]:
        """The cases, with those of any earlier stage that only `explain` gives an account of."""
        return self.cases(subjects, trigger)


def parts(row: Row) -> tuple[int, int, str]:
    """A label's trigger, the node that it is on, and its role or type."""
    return int(row[0]), int(row[-2]), str(row[-1])


def answered(cases: Sequence[Case], question: Formula) -> Iterator[tuple[Case, list[Values]]]:
    """The solutions in each case of one inspection; in a sequel, only if it has some of its own."""
    if cases:
        (answers,) = cases[0].inspection.ask([question], [case.problem for case in cases])
        earlier = {case.sequel.problem: answers[case.problem] for case in cases if case.sequel}
        for case in cases:
            if not (case.IS_SEQUEL and answers[case.problem] in ([], earlier.get(case.problem))):
                yield case, answers[case.problem]


def groups(items: Iterable[Item], size: int = _SENTENCES) -> Iterator[list[Item]]:
    waiting = iter(items)
    while group := list(islice(waiting, size)):
        yield group


def page(lines: Iterable[str]) -> str:
    """Words and rules may hold anything, and none of it is to steer the terminal."""
    indented = ((line[: len(line) - len(line.lstrip(" "))], line.lstrip(" ")) for line in lines)
    return "".join(f"{indent}{one_line(text)}\n" for indent, text in indented)
