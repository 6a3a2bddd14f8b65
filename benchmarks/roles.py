"""The accuracy and speed of roles: `python -m benchmarks.roles CORPORA [PART…]`."""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.processes import beside_peer, measure
from rolelogic.evaluation.role_files import read_pairs
from rolelogic.evaluation.roles import Counts, score
from rolelogic.formats.inputs import read_documents
from rolelogic.syntax.document import Sentence
from rolelogic.tasks.roles.labeller import Labeller

_TAG, _FRAME, _SENSE, _ROLES = 4, 6, 7, 8  # columns of the PropBank release


def verbal_copy(source: Path, target: Path) -> int:
    """Writes `source` with only its verbal propositions, and counts them."""
    lines, count = [], 0
    for filled, group in groupby(source.read_text("utf-8").splitlines(), bool):
        rows = [line.split() for line in group] if filled else []
        triggers = [row for row in rows if row[_SENSE] != "-"]
        kept = [k for k, row in enumerate(triggers) if row[_TAG].startswith("VB")]
        count += len(kept)
        for row in rows:
            names = row[_FRAME:_ROLES] if row[_TAG].startswith("VB") else ["-", "-"]
            lines.append(" ".join([*row[:_FRAME], *names, *(row[_ROLES + k] for k in kept)]))
        lines += [""] * filled
    target.write_text("\n".join(lines) + "\n", "utf-8")
    return count


def _shown(counts: Counts) -> str:
    return f"P {counts.precision:.2f}, R {counts.recall:.2f}, F1 {counts.f1:.2f}"


def _report(name: str, pairs: Iterable[tuple[Sentence, Sentence]]) -> Iterator[str]:
    scores = score(pairs)
    for kind, part in (("verbal", scores.verbal), ("other", scores.non_verbal)):
        if part and part.propositions:
            yield f"{name}, {part.propositions} {kind} propositions: {_shown(part.overall)}"


def accuracy(corpora: Path, folder: Path) -> Iterator[str]:
    dev, verbal = corpora / "ewt" / "dev.conll", folder / "dev.conll"
    verbal_copy(dev, verbal)
    for name, gold in (("gold trees", dev), ("gold trees, only the verbs named", verbal)):
        measure("label", gold, "--format", "props", "-o", folder / "dev.props")
        yield from _report(name, read_pairs(gold, folder / "dev.props", "utf-8"))
    documents = list(read_documents([dev], roles=True))
    bare = [
        replace(d, sentences=[replace(s, tree=None, tags=None) for s in d.sentences or ()])
        for d in documents
    ]
    sides = documents, Labeller().label(bare).documents
    golden, found = ([s for d in side for s in d.sentences or ()] for side in sides)
    yield from _report("our own parses", zip(golden, found, strict=True))


def scale(corpora: Path, folder: Path) -> Iterator[str]:
    """How often an expert's weight wins, when it asks for a role that is mostly wrong."""
    documents = list(read_documents([corpora / "ewt" / "dev.conll"]))[::4]

    def count(strength: str, role: str) -> int:
        condition = 'sibling(p, i) ^ constituent_type(i, "PP")'
        (folder / "rule.mln").write_text(strength.format(f'{condition} => role(p, i, "{role}")'))
        labelled = Labeller(rules=[folder / "rule.mln"]).label(documents).documents
        frames = (f for d in labelled for s in d.sentences or () for f in s.frames or ())
        return sum(argument.role == role for frame in frames for argument in frame.arguments)

    for role in ("ARGM-MNR", "NEW"):
        none, every = count("0 {}", role), count("{}.", role)
        for weight in (0.2, 0.5, 1, 2, 3):
            share = (count(f"{weight} {{}}", role) - none) / (every - none)
            yield f"weight {weight} for {role} wins {share:.0%} of {every - none} phrases"


def labelling(corpora: Path, folder: Path) -> Iterator[str]:
    count = verbal_copy(corpora / "ewt" / "train.conll", folder / "train.conll")
    run = partial(measure, "label", folder / "train.conll", "--format", "props", one_core=True)
    for cost, peer in beside_peer(corpora, "thebeast_label_propositions_per_second", run, 3):
        rate = count / cost.seconds
        yield f"{count} propositions, one core: {cost}; {rate / peer:.1f} x {peer:.0f}/s"
    tree = folder / "one.trees"
    tree.write_text((corpora / "genia" / "dev.trees").read_text("utf-8").splitlines()[1], "utf-8")
    yield f"one tree: {measure('label', tree, repeats=7)}"


def text(corpora: Path, folder: Path) -> Iterator[str]:
    abstracts = folder / "abstracts"
    abstracts.mkdir()
    for path in sorted(corpora.glob("ge09/*/*.txt")):
        (abstracts / path.name).write_bytes(path.read_bytes())
    output = folder / "abstracts.jsonl"
    cost = measure("label", abstracts, "--format", "jsonl", "-o", output, one_core=True)
    count = output.read_bytes().count(b"\n")
    yield f"{count} sentences of raw text, one core: {cost}; {count / cost.seconds:.0f}/s"
    yield f"one abstract: {measure('label', min(abstracts.iterdir()), repeats=5)}"


def training(corpora: Path, folder: Path) -> Iterator[str]:
    verbal_copy(corpora / "ewt" / "train.conll", folder / "train.conll")
    run = partial(measure, "train", folder / "train.conll", "--epochs", 5, "-o", folder / "model")
    for cost, peer in beside_peer(corpora, "thebeast_train_seconds", run, 2):
        yield f"training, mining included: {cost}; {peer / cost.seconds:.1f} x {peer:.0f} s"
    yield f"mining all of ewt/train: {measure('mine', corpora / 'ewt' / 'train.conll', repeats=3)}"


def main() -> None:
    parts = {part.__name__: part for part in (accuracy, scale, labelling, text, training)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}")
    args = parser.parse_args()
    for name in args.parts or parts:
        with TemporaryDirectory() as folder:
            for line in parts[name](args.corpora, Path(folder)):
                print(line, flush=True)


if __name__ == "__main__":
    main()
