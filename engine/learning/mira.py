"""1-best MIRA with averaging (Crammer and Singer 2003), decoding by cutting planes.

The rival of the target is the world with the best score plus loss, under all the global
formulae. Each update is the smallest that puts the target ahead of its rival by that loss.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from rolelogic.grounding.factors import Reach
from rolelogic.grounding.ground_program import Floats, Indices
from rolelogic.grounding.grounder import Grounder
from rolelogic.inference.weights import NO_LABEL, KeyIndex, Weights
from rolelogic.language.identity import Keys
from rolelogic.learning.examples import Examples, Step
from rolelogic.learning.rivals import rival
from rolelogic.learning.settings import Settings


class Learner:
    def __init__(self, grounder: Grounder, batches: Iterable[Examples], settings: Settings) -> None:
        self._grounder, self._settings = grounder, settings
        self.counts: Counter[str] = Counter()
        grounder.forget()
        kept = []
        for batch in batches:
            grounder.restore(batch.saved)
            self.counts += batch.counts
            kept.append((batch.steps, batch.keys, batch.key_counts))
        self.steps = [step for steps, _, _ in kept for step in steps]
        self._keys = _number_features(kept, settings.min_count)
        by_label = any(
            t.reach is Reach.EACH_LABEL for y in grounder.compiled.layouts for t in y.templates
        )
        labels = {str(label) for step in self.steps for label in step.atoms.labels if by_label}
        self._blank = Weights(labels=sorted(labels))
        self._columns = [self._blank.columns_of(step.atoms.labels) for step in self.steps]
        # A key gets its row at its first update, so that the pages of the others stay untouched.
        self._matrix = np.zeros((len(self._keys) + 1, len(labels) + 2), np.float32)
        self._row_of = np.zeros(len(self._keys), np.int32)
        self._rows = 1
        self._global: dict[int, float] = defaultdict(float)
        self._squares: dict[int, float] = defaultdict(float)

    def start_from(self, global_weights: Mapping[int, float]) -> None:
        """`train` then gives the change. The local weights are in the examples' fixed scores."""
        self._global.update(global_weights)

    def train(self, advance: Callable[[], object] = lambda: None) -> Weights:
        """The average of the weights after each step. It is kept as a share for each atom."""
        random = np.random.default_rng(self._settings.seed)
        order = [
            k for _ in range(self._settings.epochs) for k in random.permutation(len(self.steps))
        ]
        shares = [np.zeros(len(step.target), np.float32) for step in self.steps]
        global_average: dict[int, float] = defaultdict(float)
        for done, k in enumerate(order):
            # With the weights still at zero, the loss alone would make every wrong atom true.
            rival_loss = self._settings.rival_loss * min(1, done / len(self.steps))
            self._learn(k, rival_loss, 1 - done / len(order), shares[k], global_average)
            advance()
        flat = self._matrix[: self._rows].reshape(-1)
        flat[:] = 0
        for k, share in enumerate(shares):
            atoms = np.flatnonzero(share)
            _, cells, values = self._cells(k, atoms, share[atoms])
            np.add.at(flat, cells, values)
        return self._weights(global_average)

    def _learn(
        self,
        k: int,
        rival_loss: float,
        remaining: float,
        share: NDArray[np.float32],
        average: dict[int, float],
    ) -> None:
        step, settings = self.steps[k], self._settings
        given = np.where(step.target, -settings.missed_loss, settings.excess_loss)
        scores = self._scores(k) + given * rival_loss
        if step.fixed is not None:
            scores, given = scores + step.fixed, given + step.fixed
        wrong, leads = rival(self._grounder, step, scores, self._global)
        signs = np.where(step.target[wrong], 1, -1).astype(np.float32)
        ends, cells, values = self._cells(k, wrong, signs)
        bounds = np.searchsorted(wrong, step.atoms.starts).tolist()
        flat = self._matrix.reshape(-1)
        for p, counts in leads.items():
            a, b = bounds[p], bounds[p + 1]
            changed, places = np.unique(cells[ends[a] : ends[b]], return_inverse=True)
            change = np.bincount(places, values[ends[a] : ends[b]])
            constant = counts.pop(None, 0.0)
            direction = self._direction(counts)
            size = change @ change + sum(n * direction[key] for key, n in counts.items())
            lead = flat[changed] @ change + given[wrong[a:b]] @ signs[a:b] + constant
            lead += sum(self._global[key] * n for key, n in counts.items())
            if size and lead < 0:
                rate = min(settings.largest_step, float(-lead / size))
                flat[changed] += rate * change
                share[wrong[a:b]] += rate * remaining * signs[a:b]
                for key, n in direction.items():
                    self._global[key] += rate * n
                    average[key] += rate * remaining * n

    def _direction(self, counts: Mapping[int, float]) -> Mapping[int, float]:
        """In a large example one formula may count thousands of times as much as another, and
        would take the whole of each update. So each is measured against its own past (AdaGrad).
        """
        if not self._grounder.program.large:
            return counts
        for key, n in counts.items():
            self._squares[key] += n * n
        return {key: n and n / self._squares[key] ** 0.5 for key, n in counts.items()}

    def _scores(self, k: int) -> Floats:
        step, atoms = self.steps[k], self.steps[k].atoms
        values = np.ones(len(step.features), np.float32) if step.values is None else step.values
        shape = len(step.starts) - 1, len(self._matrix)
        design = csr_array((values, self._row_of[step.features], step.starts), shape)
        totals = np.asarray(design @ self._matrix)
        scores: Floats = totals[atoms.site_of, self._columns[k][atoms.label_of]].astype(np.float64)
        scores[step.scored] += totals[len(atoms.sites) :, NO_LABEL]
        return scores

    def _cells(
        self, k: int, atoms: Indices, amounts: NDArray[np.float32]
    ) -> tuple[list[int], Indices, NDArray[np.float32]]:
        """The cells of the matrix that score `atoms`, atom by atom, with what each adds there."""
        step = self.steps[k]
        own = np.searchsorted(step.scored, atoms)
        has_own = np.append(step.scored, -1)[own] == atoms
        rows = np.column_stack(
            [step.atoms.site_of[atoms], len(step.atoms.sites) + own * has_own - ~has_own]
        )
        columns = np.full(rows.shape, NO_LABEL)
        columns[:, 0] = self._columns[k][step.atoms.label_of[atoms]]
        counts = step.starts[rows + 1] - step.starts[rows]
        counts[:, 1] *= has_own
        ends = np.cumsum(np.append(0, counts))
        owners = np.repeat(np.arange(counts.size), counts.reshape(-1))
        places = np.arange(len(owners)) + (step.starts[rows].reshape(-1) - ends[:-1])[owners]
        features = step.features[places]
        new = np.unique(features[self._row_of[features] == 0])
        self._row_of[new] = np.arange(self._rows, self._rows + len(new))
        self._rows += len(new)
        cells = (
            self._row_of[features].astype(np.intp) * self._matrix.shape[1]
            + columns.reshape(-1)[owners]
        )
        values = amounts[owners // 2] * (1 if step.values is None else step.values[places])
        return ends[::2].tolist(), cells, values

    def _weights(self, global_weights: dict[int, float]) -> Weights:
        matrix, least = self._matrix[: self._rows], self._settings.min_weight
        cells = np.flatnonzero((matrix > least) | (matrix < -least))
        rows, columns = np.divmod(cells, matrix.shape[1])
        feature_of = np.zeros(self._rows, np.intp)
        feature_of[self._row_of] = np.arange(len(self._row_of))
        order = np.argsort(feature_of[rows], kind="stable")
        features, sizes = np.unique(feature_of[rows], return_counts=True)
        return Weights(
            self._keys[features],
            sizes.astype(np.int32),
            columns[order].astype(np.int32),
            matrix.reshape(-1)[cells[order]].astype(np.float16).astype(np.float32),
            self._blank.labels,
            {key: float(weight) for key, weight in sorted(global_weights.items()) if weight},
        )


def _number_features(batches: list[tuple[list[Step], Keys, NDArray[np.int32]]], least: int) -> Keys:
    """The keys that are frequent enough. Each step is renumbered by them, and loses the others."""
    repeated = [np.repeat(keys, np.minimum(counts, least)) for _, keys, counts in batches]
    keys: Keys = np.concatenate([np.zeros(0, np.uint64), *repeated])
    del repeated
    keys.sort()
    keys = keys[least - 1 :][keys[least - 1 :] == keys[: max(0, len(keys) - least + 1)]]
    keys = keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]]
    index = KeyIndex(keys)
    for steps, own, _ in batches:
        places = index.find(own).astype(np.int32)
        for step in steps:
            features = places[step.features]
            kept = features < len(keys)
            step.starts = np.cumsum(np.append(0, kept), dtype=np.int32)[step.starts]
            step.features = features[kept]
            step.values = None if step.values is None else step.values[kept]
    return np.asarray(keys, np.uint64)
