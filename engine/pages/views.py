"""A case as a page shows it: rows of labelled spans, arcs and the tree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from rolelogic.inspection.cases import Case, Node, Span
from rolelogic.pages.arcs import Diagram, Mark, diagram
from rolelogic.syntax.document import Entity


@dataclass(frozen=True, slots=True)
class Label:
    key: str  # names the label whatever the rules are
    role: str
    span: Span
    text: str
    score: float
    is_link: bool
    change: str = ""  # added or removed, beside an earlier labelling
    explanation: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Piece:
    """Of a row: a label, the trigger, or the words between."""

    text: str
    span: Span
    label: Label | None = None
    is_trigger: bool = False


@dataclass(frozen=True, slots=True)
class FrameView:
    trigger: str
    pieces: list[Piece]
    others: list[Label]  # those that were removed, and the marks of a sequel


@dataclass(frozen=True, slots=True)
class SentenceView:
    place: str
    text: str
    frames: list[FrameView]
    arcs: Diagram | None
    outcome: list[str]
    conflict: list[str]
    tree: list[tuple[int, Node]]  # each node with its depth
    identified: list[tuple[str, Entity]]  # the entities that have an identifier, with their words


_GAP = 4  # words shown at each end of a long stretch that has no label


def key_of(case: Case, atom: int) -> str:
    name, row = case.inspection.names[atom]
    return " ".join(map(str, (case.problem, name, *row)))


def view(
    case: Case, explanations: Mapping[int, Sequence[str]] | None = None, earlier: Case | None = None
) -> SentenceView:
    """`earlier` is the same sentence under other rules."""
    rows: dict[int, list[Label]] = {p: [] for p in case.triggers if case.TYPE is None}
    others: dict[int, list[Label]] = {}
    for new, old in ((case, earlier), (case.sequel, earlier and earlier.sequel)):
        for p, label in _labels(new, old, explanations or {}) if new else ():
            placed = new is case and label.change != "removed"
            (rows if placed else others).setdefault(p, []).append(label)
    triggers = sorted(rows.keys() | others.keys(), key=lambda p: (case.span(p), p))
    frames = [_frame(case, p, rows.get(p, []), others.get(p, [])) for p in triggers]
    stages = [case, case.sequel] if case.sequel else [case]
    return SentenceView(
        f"{case.sentence.document}:{case.sentence.number}",
        case.sentence.text,
        frames,
        _arcs(case) if case.TYPE else None,
        [line for stage in stages for line in stage.outcome()],
        [line for stage in stages for line in stage.conflict()],
        _tree(case),
        [(case.sentence.mention(e), e) for e in case.sentence.entities if e.identifier],
    )


def _labels(
    case: Case, earlier: Case | None, explanations: Mapping[int, Sequence[str]]
) -> Iterator[tuple[int, Label]]:
    """Each with its trigger."""
    old = {key_of(earlier, atom): atom for atom in drawn(earlier)} if earlier else {}
    for atom in drawn(case):
        change = "added" if earlier and old.pop(key_of(case, atom), None) is None else ""
        yield case.parts(atom)[0], _label(case, atom, change, explanations.get(atom, ()))
    if earlier:
        yield from ((earlier.parts(a)[0], _label(earlier, a, "removed")) for a in old.values())


def drawn(case: Case) -> list[int]:
    return [a for a in case.labels if case.inspection.names[a][0] in (case.LINK, case.TYPE)]


def _label(case: Case, atom: int, change: str, explanation: Sequence[str] = ()) -> Label:
    (_, i, role), score = case.parts(atom), float(case.inspection.scores[atom])
    key, link = key_of(case, atom), case.is_link(atom)
    return Label(key, role, case.span(i), case.words(i), score, link, change, explanation)


def _frame(case: Case, p: int, given: Sequence[Label], others: list[Label]) -> FrameView:
    pieces = [Piece(one.text, one.span, one, not one.is_link) for one in given]
    if not any(piece.is_trigger for piece in pieces):
        pieces.append(Piece(case.words(p), case.span(p), is_trigger=True))
    pieces.sort(key=attrgetter("span"))
    return FrameView(case.words(p), list(_with_gaps(case, pieces)), others)


def _with_gaps(case: Case, pieces: Sequence[Piece]) -> Iterator[Piece]:
    phrase, end = case.sentence.phrase, pieces[0].span[0]
    for piece in pieces:
        start = piece.span[0]
        if start - end > 2 * _GAP:
            yield Piece(f"{phrase(end, end + _GAP)} … {phrase(start - _GAP, start)}", (end, start))
        elif start > end:
            yield Piece(phrase(end, start), (end, start))
        yield piece
        end = max(end, piece.span[1])


def _arcs(case: Case) -> Diagram | None:
    boxes: dict[Span, list[Mark]] = {}
    links = []
    for atom in case.labels:
        (p, i, role), key = case.parts(atom), key_of(case, atom)
        if case.is_link(atom):
            links.append((case.span(p), case.span(i), Mark(role, key)))
        else:
            boxes.setdefault(case.span(p), []).append(Mark(role, key))
    return diagram(case.sentence, boxes, links) if links else None


def _tree(case: Case) -> list[tuple[int, Node]]:
    return [(depth, case.nodes[node]) for node, depth in case.depths.items()]
