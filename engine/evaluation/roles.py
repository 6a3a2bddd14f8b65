"""Role scores: those of CoNLL-2005's `srl-eval.pl`, and the thesis's for propositions (3.3)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import zip_longest

from rolelogic.errors import input_error
from rolelogic.syntax.document import Frame, Sentence
from rolelogic.syntax.text_rules import TextRules

_VERB_TAGS = frozenset(TextRules.named("words").words("verb_tags"))

Whole = tuple[str, tuple[tuple[int, int], ...]]  # a role, and the spans of its pieces


@dataclass(frozen=True, slots=True)
class Counts:
    """Precision, recall and F1 are in percent."""

    correct: int = 0
    excess: int = 0
    missed: int = 0

    @property
    def precision(self) -> float:
        return _percent(self.correct, self.correct + self.excess)

    @property
    def recall(self) -> float:
        return _percent(self.correct, self.correct + self.missed)

    @property
    def f1(self) -> float:
        return _percent(2 * self.correct, 2 * self.correct + self.excess + self.missed)

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct, self.excess + other.excess, self.missed + other.missed
        )


@dataclass(frozen=True, slots=True)
class Scores:
    """Predicates are paired by the position of their head word."""

    sentences: int
    propositions: int  # in the gold
    perfect: int  # gold propositions with no argument missed and none in excess
    roles: Mapping[str, Counts]  # by PropBank name, without V
    verb: Counts  # the spans of the predicates themselves
    argx_propositions: Counts  # correct when all the numbered arguments are
    whole_propositions: Counts  # correct when all the arguments are
    predicates: Counts
    unpaired_arguments: int  # of predicates that the gold lacks, which `srl-eval.pl` skips
    other_lemmas: int  # paired predicates whose lemmas differ
    verbal: "Scores | None" = None  # these two are None unless every predicate has a tag
    non_verbal: "Scores | None" = None

    @property
    def overall(self) -> Counts:
        return sum(self.roles.values(), Counts())

    @property
    def argx(self) -> Counts:
        return sum((counts for role, counts in self.roles.items() if _is_argx(role)), Counts())

    @property
    def argm(self) -> Counts:
        return sum((counts for role, counts in self.roles.items() if _is_argm(role)), Counts())

    @property
    def end_to_end(self) -> Counts:
        """Overall, with every argument of a predicate that the gold lacks in excess."""
        return self.overall + Counts(excess=self.unpaired_arguments)

    @property
    def perfect_percent(self) -> float:
        return _percent(self.perfect, self.propositions)


def is_verbal(sentence: Sentence, frame: Frame) -> bool | None:
    """Whether the predicate's head word is tagged as a verb; None where there are no tags."""
    if sentence.tree is not None:
        return sentence.tree.labels[sentence.tree.leaves[frame.head]] in _VERB_TAGS
    return None if sentence.tags is None else sentence.tags[frame.head] in _VERB_TAGS


def verbal_only(sentence: Sentence) -> Sentence:
    """The sentence without the frames of its nouns and adjectives."""
    if not sentence.frames:
        return sentence
    frames = tuple(frame for frame in sentence.frames if is_verbal(sentence, frame) is not False)
    return replace(sentence, frames=frames)


def aligned(
    gold: Iterable[Sentence], predicted: Iterable[Sentence]
) -> Iterator[tuple[Sentence, Sentence]]:
    """The sentences in pairs. They must agree in order, in length and, where given, in words."""
    remedy = "; both sides must hold the same sentences, in the same order and tokens"
    for count, (left, right) in enumerate(zip_longest(gold, predicted)):
        if left is None or right is None:
            side = "gold" if left is None else "predicted"
            problem = f"the {side} side ends after {count} sentence(s), before this one"
            raise input_error((left or right).origin, None, problem + remedy)
        if fault := _difference(left, right):
            raise input_error(right.origin, None, f"{fault} ({left.origin}){remedy}")
        yield left, right


def _difference(gold: Sentence, predicted: Sentence) -> str | None:
    if len(gold.words) != len(predicted.words):
        return f"this sentence has {len(predicted.words)} tokens, and the gold {len(gold.words)}"
    for expected, word in zip(gold.words, predicted.words, strict=True):
        if expected and word and expected != word:
            return f"this sentence has {word[:40]!r} where the gold has {expected[:40]!r}"
    return None


def score(pairs: Iterable[tuple[Sentence, Sentence]]) -> Scores:
    """The scores of (gold, predicted) sentences that have the same tokens."""
    tallies: dict[bool | None, Counter[tuple[str, str]]] = {
        kind: Counter() for kind in (True, False, None)
    }
    sentences = 0
    for gold, predicted in pairs:
        sentences += 1
        unpaired: dict[int, list[Frame]] = {}
        for frame in predicted.frames or ():
            unpaired.setdefault(frame.head, []).append(frame)
        tagged = gold if gold.tree or gold.tags else predicted
        for frame in gold.frames or ():
            guess = unpaired[frame.head].pop(0) if unpaired.get(frame.head) else None
            _compare(frame, guess, tallies[is_verbal(tagged, frame)])
        for frames in unpaired.values():
            for frame in frames:
                tally = tallies[is_verbal(tagged, frame)]
                tally["predicate", "excess"] += 1
                tally["argument", "unpaired"] += sum(role != "V" for role, _ in _wholes(frame))
    total = _scores(sum(tallies.values(), Counter()), sentences)
    if tallies[None]:
        return total
    verbal, non_verbal = (_scores(tallies[kind], sentences) for kind in (True, False))
    return replace(total, verbal=verbal, non_verbal=non_verbal)


def _wholes(frame: Frame) -> set[Whole]:
    return {(role, tuple((p.start, p.end) for p in pieces)) for role, pieces in frame.joined()}


def _compare(frame: Frame, guess: Frame | None, tally: Counter[tuple[str, str]]) -> None:
    """Count under (measure, outcome). The measure of a role is its name after `=`."""
    gold, predicted = _wholes(frame), _wholes(guess) if guess else set()
    tally["predicate", "correct" if guess else "missed"] += 1
    tally["lemma", "other"] += guess is not None and guess.lemma != frame.lemma
    for role, _ in gold & predicted:
        tally["=" + role, "correct"] += 1
    for role, _ in predicted - gold:
        tally["=" + role, "excess"] += 1
    for role, _ in gold - predicted:
        tally["=" + role, "missed"] += 1
    tally["proposition", "perfect"] += all(role == "V" for role, _ in gold ^ predicted)
    for measure, counted in (("argx", _is_argx), ("whole", lambda role: role != "V")):
        true = {whole for whole in gold if counted(whole[0])}
        recognised = {whole for whole in predicted if counted(whole[0])}
        if true == recognised:
            tally[measure, "correct"] += bool(true)
        else:
            tally[measure, "excess"] += bool(recognised)
            tally[measure, "missed"] += bool(true)


def _scores(tally: Counter[tuple[str, str]], sentences: int) -> Scores:
    def counts(measure: str) -> Counts:
        return Counts(*(tally[measure, outcome] for outcome in ("correct", "excess", "missed")))

    roles = sorted({measure[1:] for measure, _ in tally if measure[0] == "="} - {"V"})
    predicates = counts("predicate")
    return Scores(
        sentences=sentences,
        propositions=predicates.correct + predicates.missed,
        perfect=tally["proposition", "perfect"],
        roles={role: counts("=" + role) for role in roles},
        verb=counts("=V"),
        argx_propositions=counts("argx"),
        whole_propositions=counts("whole"),
        predicates=predicates,
        unpaired_arguments=tally["argument", "unpaired"],
        other_lemmas=tally["lemma", "other"],
    )


def _is_argm(role: str) -> bool:
    return role.removeprefix("R-").startswith("ARGM")


def _is_argx(role: str) -> bool:
    return role.removeprefix("R-").startswith("ARG") and not _is_argm(role)


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0
