"""A Markov logic program of the user's own: its files and evidence, to a problem for the engine."""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rolelogic.errors import RolelogicError, input_error
from rolelogic.formats.databases import UNKNOWN, Database, read_queries, spelled, unquoted
from rolelogic.grounding.storage import Evidence
from rolelogic.language import extents
from rolelogic.language.alchemy import is_ours
from rolelogic.language.builtins import BUILTINS
from rolelogic.language.checker import check
from rolelogic.language.diagnostics import Diagnostic, in_order, nearest
from rolelogic.language.formulae import Value
from rolelogic.language.lines import QUOTED
from rolelogic.language.networks import read_network, translate
from rolelogic.language.program import Predicate, Program, Row, Weighted
from rolelogic.language.quoting import quote
from rolelogic.language.sources import Sources
from rolelogic.language.statements import Declaration, Rule, Unreadable
from rolelogic.language.vocabulary import is_fact
from rolelogic.models import weights_file
from rolelogic.models.fingerprints import UNTRAINED, needs_training
from rolelogic.models.folder import ADDED, MARKOV_LOGIC, ModelFolder
from rolelogic.rule_files import read_text
from rolelogic.tasks.networks.evidence import Reader, typed

_log = logging.getLogger("rolelogic")


@dataclass(frozen=True, slots=True)
class Question:
    """What to report; and in Alchemy's notation, which other predicates are open or closed."""

    query: Sequence[str] = ()
    open: Sequence[str] = ()
    closed: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Posed:
    """A program, made ready for some databases."""

    program: Program
    problems: list[Evidence]
    true: list[dict[str, list[Row]]]  # for each, the hidden atoms that its database makes true
    patterns: dict[str, list[Sequence[Value | None]]]  # of the query; None stands for any value
    spellings: Mapping[Value, str] = field(default_factory=dict)

    def wanted(self, predicate: str, row: Row) -> bool:
        return any(
            all(own is None or own == value for own, value in zip(pattern, row, strict=True))
            for pattern in self.patterns.get(predicate, ())
        )

    def constant(self, value: Value) -> str:
        return self.spellings.get(value) or spelled(str(value))

    def atom(self, predicate: str, row: Row) -> str:
        return f"{predicate}({', '.join(map(self.constant, row))})"

    def formula(self, formula: Weighted, values: Mapping[str, str]) -> str:
        return quote(self.program, formula, values, self.constant)


class Network:
    """A program's file, or a folder that `train` made from one."""

    def __init__(self, path: str | Path, rules: Iterable[str | Path] = ()) -> None:
        self.path = path = Path(path)
        self.folder = ModelFolder.open(path) if path.is_dir() else None
        self.weights: dict[int, float] = {}
        self._trained = UNTRAINED
        self.query: Sequence[str] = ()
        if self.folder is None:
            self.sources = _sources(path)
            for number, added in enumerate(map(Path, rules), 1):
                self.sources.add_file(added, ADDED / str(number) / added.name)
        else:
            manifest = self.folder.manifest
            if manifest.task != MARKOV_LOGIC or not manifest.rules:
                problem = f"this is a model of {manifest.task}, for `label`"
                raise input_error(path, None, f"{problem}; `infer` takes a Markov logic program")
            alchemy = not is_ours(read_text(path / manifest.rules[0]))
            self.sources = self.folder.sources(rules, alchemy)
            weights, self._trained = weights_file.read(path / weights_file.NAME)
            self.weights, self.query = weights.global_weights, manifest.query
        self._network = read_network(self.sources.statements) if self.sources.alchemy else None
        self._hidden: list[str] = []  # that the program declares so
        self._bounded: set[str] = set()  # of those, the ones with `from` or `within`
        if self._network and not self.sources.faults:
            self.arities = {n: len(atom.parts) for n, atom in self._network.signatures.items()}
        else:
            plain = self.outline()  # which reports the faults of syntax with all the others
            self.arities = {n: p.arity for n, p in plain.predicates.items() if " " not in n}
            self._hidden = list(plain.hidden)
            self._bounded = {n for n, h in plain.hidden.items() if h.proposer or h.bound}

    def database(self, paths: Iterable[str | Path] = (), encoding: str = "utf-8") -> Database:
        """The evidence of these files together, with what the program includes."""
        database = Database(self.arities)
        included = [f.path for f in self.sources.files if f.path.suffix == ".db" and not f.named]
        for path in [*included, *paths]:
            database.read(path, encoding)
        return database

    def pose(
        self, databases: Sequence[Database], question: Question, training: bool = False
    ) -> Posed:
        """For `training`, the hidden atoms of the databases are what to learn, and no evidence."""
        asked = list(read_queries(question.query or self.query or self._hidden))
        if not asked:
            raise RolelogicError("error: name the predicate to decide, with --query")
        names = {name for name, _ in asked}
        opened, closed = ({n for n, _ in read_queries(t)} for t in (question.open, question.closed))
        for name in sorted((names | opened | closed) - self.arities.keys()):
            close = nearest(name, self.arities)
            advice = f"did you mean {close}?" if close else f"it has {', '.join(self.arities)}"
            raise input_error(self.path, None, f"the program has no predicate {name}; {advice}")
        evidenced = set().union(*(database.predicates() for database in databases))
        unknown = {name for database in databases for name in database.atoms[UNKNOWN]}
        if training and unknown:
            problem = f"training needs every atom's value, but some of {min(unknown)} are marked ?"
            raise RolelogicError(f"error: {problem}")
        if self._network is None:
            whole = set(self._hidden)
            if stray := (names | opened | unknown) - whole or closed & whole:
                problem = f"this program declares what is hidden, so {min(stray)} is "
                raise input_error(
                    self.path, None, problem + ("open" if stray <= whole else "closed")
                )
        else:
            if stray := names & (closed | (self._network.starred - opened - unknown)):
                problem = f"the query predicate {min(stray)} has a closed world"
                raise input_error(self.path, None, f"{problem}, so there is nothing to decide")
            default = set() if training else self._network.open_by_default(evidenced - unknown)
            if self.folder:  # what was closed in training stays so, even where it has no evidence
                default &= set(self.query)
            if others := ", ".join(sorted(default - closed - unknown - names - opened)):
                _log.info("Open, though not in the query: %s (--closed changes that)", others)
            whole = (names - self._network.starred) | opened | (default - closed - unknown)
        hidden = whole | unknown
        observed = evidenced - hidden if training else evidenced - (hidden - self._bounded)
        program = self._checked(hidden, self._spellings(databases), observed, training)
        if not training:
            for warning in self.warnings(program):
                _log.warning("%s", warning)
        reader = Reader(program, hidden - self._bounded, whole, training)
        problems = [reader.evidence(database) for database in databases]
        program = extents.enlarged(program, reader.extents, reader.listed, reader.given)
        patterns: dict[str, list[Sequence[Value | None]]] = {}
        for name, written in asked:
            patterns.setdefault(name, []).append(_pattern(program.predicates[name], written))
        return Posed(program, problems, reader.true, patterns, reader.spellings)

    def outline(self) -> Program:
        """The program without evidence, every predicate open that may be."""
        network = self._network
        return self._checked(network.open_by_default(()) if network else set(), {}, ())

    @property
    def relearns(self) -> bool:
        """A program in which every weight is given has them all learned anew by training."""
        statements = self._network.statements if self._network else []
        own = [s for s in statements if isinstance(s, Rule) and self._is_own(s)]
        return bool(own) and not any(rule.learned for rule in own)

    def _is_own(self, rule: Rule) -> bool:
        """Whether it is the program's, and not from `--rules`."""
        files = (file for file in self.sources.files if file.source is rule.place.source)
        return not any(file.address.is_relative_to(ADDED) for file in files)

    def _checked(
        self,
        hidden: set[str],
        spellings: Mapping[str, Collection[str]],
        evidence: Collection[str],
        training: bool = False,
    ) -> Program:
        if self._network is None:
            return check(self.sources, evidence)
        network = self._network
        if self.relearns and (training or self.folder):
            statements = [
                replace(s, weight=None) if isinstance(s, Rule) and self._is_own(s) else s
                for s in network.statements
            ]
            network = replace(network, statements=statements)
        statements = translate(network, hidden, spellings)
        return check(replace(self.sources, statements=statements), evidence)

    def _spellings(self, databases: Sequence[Database]) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        if self._network is None:
            return found
        for marked in (marked for database in databases for marked in database.atoms.values()):
            for name, rows in marked.items():
                columns = zip(*rows, strict=True)
                for kind, column in zip(self._network.types(name), columns, strict=True):
                    found.setdefault(kind, set()).update(column)
        return found

    def warnings(self, program: Program) -> list[Diagnostic]:
        return in_order([*program.warnings, *needs_training(program, self._trained)])


def _sources(path: Path) -> Sources:
    sources = Sources([path.parent], alchemy=not is_ours(read_text(path)))
    sources.add_file(path, Path(path.name))
    return sources


def stands_alone(path: Path, model: Callable[[], Sources]) -> bool:
    """Whether this file is a whole program, and no addition to the model."""
    sources = _sources(path)
    network = read_network(sources.statements)
    own = {s.signature.predicate for s in network.statements if isinstance(s, Declaration)}
    own |= network.signatures.keys()
    formulae = any(isinstance(s, Rule) and not is_fact(s) for s in network.statements)
    formulae |= any(isinstance(s, Unreadable) for s in network.statements)
    used = _names(sources)
    if sources.absent or not (formulae and used & own):
        return False
    return (used - own - BUILTINS.keys()).isdisjoint(_names(model()))


def _names(sources: Sources) -> set[str]:
    """Of the predicates, also on the lines that cannot be read."""
    found = (re.findall(rf"{QUOTED.pattern}|//.*|(\w+)\(", file.text) for file in sources.files)
    return {name for pairs in found for _, name in pairs if name}


def _pattern(predicate: Predicate, written: list[str] | None) -> list[Value | None]:
    if written is None:
        return [None] * predicate.arity
    variables = [text for text in written if text[0].islower()]
    if len(written) != predicate.arity or len(set(variables)) < len(variables):
        problem = f"a query of {predicate.name} has {predicate.arity} arguments"
        raise RolelogicError(f"error: {problem}, and no variable twice")
    return [
        None if text in variables else typed(unquoted(text), numeric, predicate.name)
        for text, numeric in zip(written, predicate.numeric, strict=True)
    ]
