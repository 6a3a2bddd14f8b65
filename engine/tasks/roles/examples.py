"""Running the examples of a rule file: each is labelled, and its claims are tested."""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import chain, repeat

from rolelogic.errors import RolelogicError
from rolelogic.formats import penn, plain
from rolelogic.language.diagnostics import Diagnostic
from rolelogic.language.examples import Claim, Example
from rolelogic.language.ranges import LOWER_CASE, ONE_WORD, UPPER_CASE
from rolelogic.syntax.document import Document, Frame, Sentence
from rolelogic.tasks.dispatch import Labelling
from rolelogic.tasks.roles import frames as roles

# What `roles.evidence` guarantees of each argument, for the warning on constants that cannot match.
EVIDENCE_TRAITS: Mapping[str, Sequence[Set[str]]] = {
    **dict.fromkeys(roles.EVIDENCE, ()),
    "constituent_type": (set(), {UPPER_CASE, ONE_WORD}),
    "form": (set(), {ONE_WORD}),
    "word": (set(), {LOWER_CASE, ONE_WORD}),
    "lemma": (set(), {LOWER_CASE, ONE_WORD}),
    "given_trigger": (set(), {LOWER_CASE}),
}


def failures(labeller: Labelling[Document], example: Example) -> list[Diagnostic]:
    """An error for each claim that does not hold, or one for an example that cannot be run."""
    try:
        documents = _documents(example)
    except RolelogicError as error:
        return [Diagnostic(example.place, "cannot read this example", _reason(str(error)))]
    labels = labeller.label(documents)
    if labels.conflicts:
        return [Diagnostic(example.place, _reason(message)) for message in labels.conflicts]
    sentences = [s for document in labels.documents for s in document.sentences or ()]
    return [fault for claim in example.claims for fault in _test(claim, sentences)]


def _documents(example: Example) -> list[Document]:
    name, text = example.place.source.name, example.text.strip()
    if not penn.recognises(text):
        return [plain.document(name, " ".join(text.split()), str(example.place))]
    above = repeat("\n", example.place.line - 1)
    return list(penn.read(chain(above, text.splitlines(keepends=True)), name))


def _reason(message: str) -> str:
    return message.partition(" error: ")[2].partition("\n")[0]


def _test(claim: Claim, sentences: Sequence[Sentence]) -> Iterator[Diagnostic]:
    """A claim about words that are not there fails, or a slip would make `must not` always hold."""
    frames = [(sentence, frame) for sentence in sentences for frame in sentence.frames or ()]
    if claim.text is not None and not any(_key(claim.text) in _key(s.text) for s in sentences):
        problem = f'the example does not have the words "{claim.text}"'
        yield Diagnostic(claim.place, problem, "copy them from the example")
        return
    if claim.trigger is not None:
        triggers = ", ".join(f'"{s.words[f.head]}"' for s, f in frames) or "none"
        frames = [(s, f) for s, f in frames if _key(claim.trigger) in _names(s, f)]
        present = (_key(claim.trigger) == _key(word) for s in sentences for word in s.words)
        if not frames and (claim.wanted or not any(present)):
            problem = f'"{claim.trigger}" is not a trigger of this example'
            yield Diagnostic(claim.place, problem, f"its triggers: {triggers}")
            return
    given = [
        (argument.role, sentence.phrase(argument.start, argument.end), sentence.words[frame.head])
        for sentence, frame in frames
        for argument in frame.arguments
    ]
    about = [g for g in given if claim.text is None or _key(g[1]) == _key(claim.text)]
    matching = [g for g in about if g[0].casefold() == claim.label.casefold()]
    if bool(matching) != claim.wanted:
        shown = (f'{role} "{text}" for "{by}"' for role, text, by in matching or about or given)
        problem = f"the example {'does not get' if claim.wanted else 'gets'} {claim.label}"
        yield Diagnostic(claim.place, problem, f"it gets {', '.join(shown) or 'no roles'}")


def _names(sentence: Sentence, frame: Frame) -> set[str]:
    names = sentence.words[frame.head], sentence.phrase(frame.start, frame.end), frame.lemma
    return set(map(_key, names))


def _key(text: str) -> str:
    """Trees and raw text put spaces in different places."""
    return "".join(text.split()).casefold()
