"""Training an event model: its dictionaries, then its path grammars, then its weights."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rolelogic.errors import input_error, warn
from rolelogic.grounding.grounder import Grounder
from rolelogic.language.checker import check
from rolelogic.language.program import Row
from rolelogic.learning.examples import Labelled
from rolelogic.models.progress import progress
from rolelogic.models.saving import train_into
from rolelogic.models.training import BATCH, Corpus, Trained, mine
from rolelogic.models.workers import Workers
from rolelogic.syntax.document import Document
from rolelogic.syntax.events import EventDocument
from rolelogic.tasks.dispatch import TrainOptions
from rolelogic.tasks.events import grammars as event_grammars
from rolelogic.tasks.events.corpus import LinkExample, problems
from rolelogic.tasks.events.grammars import FOLDS, Example, Grammars, learn_grammars, path_facts
from rolelogic.tasks.events.names import name_problems
from rolelogic.tasks.events.proposals import with_paths
from rolelogic.tasks.events.scenes import EVIDENCE, Scene, with_sentences
from rolelogic.tasks.events.schema import EventSchema, read_schema, require_interface
from rolelogic.tasks.sequence_patterns import patterns_of


def train_events(
    documents: Sequence[EventDocument], options: TrainOptions, named: Sequence[Document] = ()
) -> Trained:
    """`named` are further documents with entities, from which only the tagger learns."""
    program = check(options.sources, EVIDENCE)
    require_interface(options.model, program)
    schema = read_schema(Grounder(program, ["told"], hidden=False))
    _check_types(documents, schema, ", ".join(map(str, options.corpora)))
    found = list(problems(documents, schema, patterns_of(program, options.sources)))
    links = [item for item in found if isinstance(item, LinkExample)]
    others = [item for item in found if isinstance(item, Labelled)]
    grammars, linked = _with_grammars(options, schema, links, others)
    texts = with_sentences([*(item.document for item in documents), *named])
    return train_into(
        options.target,
        options.model,
        options.sources,
        corpus([*linked, *others, *name_problems(texts, schema.kinds)]),
        options.settings,
        options.data,
        options.jobs,
        event_grammars.grammar_files(grammars),
        options.start,
    )


def corpus(items: Sequence[Labelled]) -> Corpus[Labelled]:
    return Corpus(items, _same, EVIDENCE)


def _same(problem: Labelled) -> Labelled:
    return problem


def _check_types(documents: Iterable[EventDocument], schema: EventSchema, place: str) -> None:
    counts = Counter(event.type for document in documents for event in document.events)
    if not counts.keys() & schema.types:
        problem = "there are no events of the model's types to learn from"
        raise input_error(place, None, f"{problem}; give each type its arguments with `takes`")
    if unknown := [f"{n} {name}" for name, n in counts.items() if name not in schema.types]:
        warn(place, f"events left out, as the schema lacks their type: {', '.join(unknown)}")


def _with_grammars(
    options: TrainOptions,
    schema: EventSchema,
    links: Sequence[LinkExample],
    others: Sequence[Labelled],
) -> tuple[Grammars, list[Labelled]]:
    """A grammar overrates its own paths, so each document is read by those of the other folds.

    Adapting keeps the grammars that the model has, on whose odds its weights rest.
    """
    texts = event_grammars.grammar_texts(options.model.path) if options.start else {}
    kept = event_grammars.load_grammars(options.model.path, schema.grammars, texts)
    plain = [item.labelled() for item in links]
    sources = options.sources.copy()
    with Workers(1) as workers:
        for address, text in mine(
            sources, corpus([*plain, *others]), workers, options.start
        ).items():
            sources.add_text(text, address.as_posix())
    asked = list(_paths(Grounder(check(sources, EVIDENCE), ["told_path"]), links))
    examples: dict[str, list[Example]] = defaultdict(list)
    for item, (_, own) in zip(links, asked, strict=True):
        gold = set(item.links)
        for t, i, name, path, _ in own if item.scene.given is None else ():
            label = (t, i, schema.grammars.get(str(name))) in gold
            examples[str(name)].append((item.document % FOLDS, event_grammars.symbols(path), label))
    examples = {name: own for name, own in examples.items() if name not in kept}
    with progress("path grammars", "folds", FOLDS) as advance:
        for fold in range(FOLDS):
            grammars = {**kept, **learn_grammars(examples, fold.__ne__)}
            for k, (item, (scene, own)) in enumerate(zip(links, asked, strict=True)):
                if item.document % FOLDS == fold:
                    plain[k] = replace(item, scene=scene).labelled(**path_facts(grammars, own))
            advance(1)
    return {**kept, **learn_grammars(examples)}, plain


def _paths(
    grounder: Grounder, links: Sequence[LinkExample]
) -> Iterator[tuple[Scene, Sequence[Row]]]:
    for start in range(0, len(links), BATCH):
        yield from with_paths(grounder, [item.scene for item in links[start : start + BATCH]])
