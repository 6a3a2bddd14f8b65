"""The trained network: one BiLSTM pass gives a sentence's tags, constituents and dependencies.

Whatever enters a matrix product is first rounded to a binary grid, so that the sums are exact in
float32. A sentence's analysis then depends neither on its batch nor on the order in which the
BLAS library adds.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from rolelogic.errors import input_error
from rolelogic.syntax import spelling
from rolelogic.syntax.analysis import Analysis, Span
from rolelogic.syntax.decoding import best_heads, best_spans
from rolelogic.syntax.document import Dependencies

Floats = NDArray[np.float32]

MODEL = Path(__file__).parent / "model"
_BATCH_WORDS = 4000
_GATE_SCALES = np.array([0.5, 0.5, 1, 0.5], np.float32)  # input, forget, cell, output
_VALUE_BITS, _WEIGHT_BITS = 7, 10  # after the point: sums are exact up to 2 ** (24 - 7 - 10)


@dataclass(frozen=True, slots=True)
class _Model:
    weights: dict[str, Floats]  # named as in training/parser_network.py
    vocabulary: dict[int, int]
    tags: list[str]
    labels: list[list[str]]  # chains of nodes over one span; the first is empty
    relations: list[str]


def analyse(sentences: Sequence[Sequence[str]], dependencies: bool) -> list[Analysis]:
    """An analysis of each sentence, which has at least one word."""
    results: dict[int, Analysis] = {}
    for batch in _batches([len(words) for words in sentences]):
        # A sentence's rows are its start mark, its words and its end mark.
        bounds = np.cumsum([0, *(len(sentences[k]) + 2 for k in batch)]).tolist()
        states = _encode([sentences[k] for k in batch], bounds)
        arcs = _dependencies(states, bounds) if dependencies else [None] * len(batch)
        analyses = map(Analysis, _tags(states, bounds), _phrases(states, bounds), arcs)
        results.update(zip(batch, analyses, strict=True))
    return [results[k] for k in range(len(sentences))]


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Sentences of similar length, the longest first."""
    batch: list[int] = []
    size = 0
    for k in sorted(range(len(lengths)), key=lambda k: -lengths[k]):
        if size > _BATCH_WORDS:
            yield batch
            batch, size = [], 0
        batch.append(k)
        size += lengths[k] + 2
    if batch:
        yield batch


def _encode(sentences: Sequence[Sequence[str]], bounds: list[int]) -> Floats:
    # The LSTM takes all first words, then all second words, and so on.
    places = np.arange(bounds[-1]) - np.repeat(bounds[:-1], np.diff(bounds))
    order = np.argsort(places, kind="stable")
    steps = list(pairwise([0, *np.cumsum(np.bincount(places)).tolist()]))
    vectors = [_vector(w) for words in sentences for w in (spelling.START, *words, spelling.END)]
    states = _layer(np.array(vectors)[order], steps, 0)
    depth = 1
    while f"layers.{depth}.bias_ih_l0" in _model().weights:
        states += _layer(states, steps, depth)
        depth += 1
    return states[np.argsort(order)]


@lru_cache(maxsize=1 << 13)
def _vector(word: str) -> Floats:
    model = _model()
    rows = model.weights["embedding.weight"][spelling.rows(word, model.vocabulary)]
    return _round(rows.sum(0, dtype=np.float32))


def _layer(inputs: Floats, steps: list[tuple[int, int]], depth: int) -> Floats:
    forward = _lstm(inputs, steps, f"layers.{depth}.{{}}_l0")
    backward = _lstm(inputs, steps[::-1], f"layers.{depth}.{{}}_l0_reverse")
    return np.hstack([forward, backward])


def _lstm(inputs: Floats, steps: list[tuple[int, int]], name: str) -> Floats:
    weights = _model().weights
    recurrent = weights[name.format("weight_hh")]
    size = len(recurrent)
    gates = inputs @ weights[name.format("weight_ih")]
    gates += weights[name.format("bias_ih")] + weights[name.format("bias_hh")]
    outputs = np.empty((len(inputs), size), np.float32)
    hiddens, cells = np.zeros((2, max(end - start for start, end in steps), size), np.float32)
    for start, end in steps:
        hidden, cell = hiddens[: end - start], cells[: end - start]
        step = hidden @ recurrent
        step += gates[start:end]
        admit, keep, news, show = np.tanh(step.reshape(-1, 4, size).transpose(1, 0, 2), order="C")
        # A gate's sigmoid(x) is (1 + tanh(x / 2)) / 2, and its weights were halved on loading.
        cell *= keep + 1
        cell += (admit + 1) * news
        cell *= 0.5
        hidden[:] = outputs[start:end] = _round(np.tanh(cell) * (show + 1) * 0.5)
    return outputs


def _tags(states: Floats, bounds: list[int]) -> list[list[str]]:
    names = _model().tags
    tags = [names[k] for k in _linear(states, "tag").argmax(1).tolist()]
    return [tags[a + 1 : b - 1] for a, b in pairwise(bounds)]


def _phrases(states: Floats, bounds: list[int]) -> list[dict[Span, list[str]]]:
    model = _model()
    half = states.shape[1] // 2
    gaps = np.hstack([states[:-1, :half], states[1:, half:]])  # row k lies after word k
    left, right = _pair(gaps, "span")
    widths = _distance_bias("span_width", int(np.diff(bounds).max()))
    spans = [
        best_spans(left[a : b - 1] @ right[a : b - 1].T + widths[: b - a - 1, : b - a - 1])
        for a, b in pairwise(bounds)
    ]
    firsts = np.repeat(bounds[:-1], [len(own) for own in spans])
    starts, ends = np.array([span for own in spans for span in own]).T + firsts
    left, right = np.hsplit(_linear(gaps, "label_ends"), 2)
    hidden = left[starts] + right[ends]
    hidden += model.weights["label_width"].take(ends - starts, 0, mode="clip")
    scores = _linear(_rectify(hidden), "label")
    scores[ends - starts > 1, 0] = -np.inf  # only a word may go without a phrase of its own
    whole = ends - starts == np.repeat(np.diff(bounds) - 2, [len(own) for own in spans])
    scores[whole, 0] = -np.inf
    chains = (model.labels[k] for k in scores.argmax(1).tolist())
    return [dict(zip(own, chains, strict=False)) for own in spans]


def _dependencies(states: Floats, bounds: list[int]) -> list[Dependencies]:
    names = _model().relations
    child, head = _pair(states, "arc")
    distances = _distance_bias("arc_distance", int(np.diff(bounds).max()))
    heads = [
        best_heads(child[a + 1 : b - 1] @ head[a : b - 1].T + distances[1 : b - a - 1, : b - a - 1])
        for a, b in pairwise(bounds)
    ]
    rows = [a + 1 + k for a, own in zip(bounds, heads, strict=False) for k in (-1, *own, -1)]
    child, head = np.hsplit(_linear(states, "relation_ends"), 2)
    scores = _linear(_rectify(child + head[rows]), "relation")
    scores[:, names.index("root")] = -np.inf
    best = scores.argmax(1).tolist()
    return [
        Dependencies(
            own, [names[best[row]] if k >= 0 else "root" for row, k in enumerate(own, a + 1)]
        )
        for a, own in zip(bounds, heads, strict=False)
    ]


def _pair(states: Floats, name: str) -> tuple[Floats, Floats]:
    """Two vectors for each row: the score of a pair of rows is a dot product."""
    first, second = np.hsplit(_rectify(_linear(states, name)), 2)
    return _round(_linear(first, f"{name}_pair")), second


def _distance_bias(name: str, size: int) -> Floats:
    """For each pair of places, the bias of the distance from the first to the second."""
    bias = _model().weights[name]
    centre = len(bias) // 2 if name == "arc_distance" else 0
    return bias.take(np.arange(size) - np.arange(size)[:, None] + centre, mode="clip")


def _linear(inputs: Floats, name: str) -> Floats:
    weights = _model().weights
    outputs = inputs @ weights[f"{name}.weight"]
    outputs += weights[f"{name}.bias"]
    return outputs


def _rectify(values: Floats) -> Floats:
    return _round(np.maximum(values, 0, out=values))


def _round(values: Floats, bits: int = _VALUE_BITS) -> Floats:
    """In place: adding a number this large pushes the finer bits out of a float32."""
    large = 1.5 * 2 ** (23 - bits)
    values += large
    values -= large
    return values


@cache
def _model() -> _Model:
    try:
        manifest = json.loads((MODEL / "manifest.json").read_bytes())
        with np.load(MODEL / "parser.npz", allow_pickle=False) as file:
            arrays = dict(file)
    except (OSError, ValueError, EOFError, BadZipFile) as error:
        problem = f"the parser's model cannot be read ({error}); install rolelogic again"
        raise input_error(MODEL, None, problem) from error
    vocabulary = {
        key: k for k, key in enumerate(arrays.pop("words").tolist(), spelling.UNKNOWN + 1)
    }
    weights = {"embedding.weight": arrays.pop("embedding.weight")}  # stays in half precision
    for name, stored in arrays.items():
        array = stored.T.astype(np.float32, order="C") if ".weight" in name else stored.astype("f")
        if name.startswith("layers."):
            array *= np.repeat(_GATE_SCALES, array.shape[-1] // 4)
        weights[name] = _round(array, _WEIGHT_BITS)
    labels = [chain.split() for chain in manifest["labels"]]
    return _Model(weights, vocabulary, manifest["tags"], labels, manifest["relations"])
