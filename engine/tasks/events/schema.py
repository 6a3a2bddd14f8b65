"""What an event model's rules tell the engine (rules/events/interface.mln)."""

from collections.abc import Mapping
from dataclasses import dataclass

from rolelogic.errors import input_error
from rolelogic.grounding.grounder import Grounder
from rolelogic.grounding.storage import Evidence
from rolelogic.language.program import Program
from rolelogic.models.folder import ModelFolder
from rolelogic.syntax.events import ANY_EVENT

QUERIES = {"told": 4, "told_path": 5, "told_extent": 3}  # with their numbers of arguments
_HIDDEN = {"named": 3, "event": 2, "link": 3, "together": 4, "marked": 3}


@dataclass(frozen=True, slots=True)
class EventSchema:
    types: frozenset[str]
    takes: frozenset[tuple[str, str, str]]  # an event type, a role, and what may fill it
    needs: frozenset[tuple[str, str]]
    minor_tags: frozenset[str]
    grammars: Mapping[str, str]  # the role whose paths each path grammar learns
    kinds: Mapping[str, str]  # the types of entity that it knows, each with its own name for it

    @property
    def needs_entities(self) -> bool:
        """Whether every event needs an argument, so that the innermost has an entity."""
        return self.types <= {name for name, _ in self.needs}

    def nests(self, event_type: str) -> bool:
        return any(own == event_type and kind == ANY_EVENT for own, _, kind in self.takes)


def require_interface(model: ModelFolder, program: Program) -> None:
    for name, arity in (QUERIES | _HIDDEN).items():
        if name not in program.predicates or program.predicates[name].arity != arity:
            problem = f"this is no model of events: its rules lack {name}/{arity}"
            raise input_error(model.path, None, f'{problem}; #include "events/extractor.mln"')


def read_schema(grounder: Grounder) -> EventSchema:
    (rows,) = grounder.ground({0: Evidence({"stage": [("schema",)]})}).answers["told"]

    def told(what: str) -> list[tuple[str, str, str]]:
        return sorted((str(a), str(b), str(c)) for name, a, b, c in rows if name == what)

    return EventSchema(
        frozenset(name for name, _, _ in told("type")),
        frozenset(told("takes")),
        frozenset((name, role) for name, role, _ in told("needs")),
        frozenset(tag for tag, _, _ in told("minor_tag")),
        {name: role for name, role, _ in told("grammar")},
        {annotated: kind for annotated, kind, _ in told("kind")},
    )
