"""Multiplying the factors out: from Prolog's cells to each local formula's groundings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rolelogic.grounding.candidates import Layout
from rolelogic.grounding.cell_digests import stream_digests
from rolelogic.grounding.constants import CELL, MISSING, cells
from rolelogic.grounding.factors import Factor, Reach, Template, Tier
from rolelogic.grounding.ground_program import Features, Indices, runs
from rolelogic.language.formulae import Constant, Variable, free_in_order
from rolelogic.language.identity import Keys, digest, digests
from rolelogic.language.program import Program

_MISSING = np.uint64(digest(MISSING))
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, slots=True)
class _Solutions:
    """A factor's solutions: a row of cells each. Its tier's member `m` has `counts[m]` of them."""

    texts: Sequence[str]  # problem by problem
    width: int
    offset: int  # of the factor's first cell in a row
    hashes: Keys  # a row for each column of the cells
    counts: Indices | None = None  # None for a single factor, which has a row for each member

    def column(self, k: int) -> list[str]:
        return cells("".join(self.texts))[self.offset + k :: self.width]


@dataclass(frozen=True, slots=True)
class Filter:
    """The rows of a formula's table, sorted by the hash of the cells that the factors give."""

    keys: Keys
    labels: Keys
    label_salt: np.uint64
    salts: dict[str, np.uint64]


def table_filter(program: Program, template: Template) -> Filter | None:
    """What selects the groundings of `template` that a rule stands for, and names their label."""
    formula = program.formulae[template.formula]
    if not template.filtered and template.reach is not Reach.ONE_LABEL:
        return None
    names = free_in_order(formula.table) if formula.table and template.filtered else []
    rows = program.predicates[formula.table.predicate].facts if formula.table and names else [()]
    columns = {name: digests([str(row[k]) for row in rows]) for k, name in enumerate(names)}
    salts = {name: np.uint64(formula.salts[name]) for name in names}
    labels, label_salt = np.zeros(len(rows), np.uint64), np.uint64(0)
    if isinstance(template.label, Constant):
        labels += np.uint64(digest(str(template.label.value)))
    elif template.reach is Reach.ONE_LABEL:
        assert isinstance(template.label, Variable)
        labels, label_salt = columns[template.label.name], salts.pop(template.label.name)
    keys = sum((columns[name] * salt for name, salt in salts.items()), np.zeros_like(labels))
    order = np.argsort(keys, kind="stable")
    return Filter(keys[order], labels[order], label_salt, salts)


class Block:
    """The candidates of one hidden predicate in a batch, with the solutions of their factors."""

    def __init__(self, program: Program, layout: Layout, streams: Sequence[Sequence[str]]) -> None:
        """`streams` has each stream of the layout, problem by problem."""
        self._program = program
        width = program.predicates[layout.hidden].arity
        site_cells = cells("".join(streams[0]))
        self.site_columns = [site_cells[k::width] for k in range(width - 1)]
        self.site_problem = _owners(streams[0], width)
        sizes = np.array(site_cells[width - 1 :: width], np.intp)
        self.site_of = np.repeat(np.arange(len(sizes)), sizes)
        self._labels = "".join(streams[1])
        self.label_cells = cells(self._labels)
        self._problems = len(streams[0])
        self._solutions: dict[Factor, _Solutions] = {}
        texts = iter(streams[2:])
        for factors in layout.single.values():
            self._read_single(factors, next(texts))
        for factor in layout.multiple:
            self._read_multiple(factor, next(texts))

    @cached_property
    def _first_of_site(self) -> Indices:
        firsts = digests(self.site_columns[0])
        new = (firsts[1:] != firsts[:-1]) | (self.site_problem[1:] != self.site_problem[:-1])
        return np.concatenate([[0], np.cumsum(new)])[: len(firsts)]

    @cached_property
    def label_hashes(self) -> Keys:
        return stream_digests(self._labels)

    @cached_property
    def _atoms_by_label(self) -> tuple[Keys, Indices]:
        keys = self.site_of.astype(np.uint64) * _SPREAD + self.label_hashes
        order = np.argsort(keys)
        return keys[order], order

    def _member_problem(self, tier: Tier) -> Indices:
        if tier is Tier.FIRST:
            return self.site_problem[np.flatnonzero(np.diff(self._first_of_site, prepend=-1))]
        return self.site_problem if tier is Tier.SITE else self.site_problem[self.site_of]

    def _read_single(self, factors: list[Factor], texts: Sequence[str]) -> None:
        found = stream_digests("".join(texts))
        widths = [len(factor.outputs) or 1 for factor in factors]
        hashes = np.ascontiguousarray(found.reshape(-1, sum(widths)).T)
        offset = 0
        for factor, width in zip(factors, widths, strict=True):
            own = hashes[offset : offset + width]
            self._solutions[factor] = _Solutions(texts, sum(widths), offset, own)
            offset += width

    def _read_multiple(self, factor: Factor, texts: Sequence[str]) -> None:
        found, width = cells("".join(texts)), 1 + len(factor.outputs)
        problems = self._member_problem(factor.tier)
        starts = np.searchsorted(problems, np.arange(self._problems))
        members = np.array(found[::width], np.intp) + starts[_owners(texts, width)]
        hashes = digests(found).reshape(-1, width).T[1:]
        counts = np.bincount(members, minlength=len(problems))
        self._solutions[factor] = _Solutions(texts, width, 1, hashes, counts)

    def _members(self, rows: Indices, of: Tier, tier: Tier) -> Indices:
        if of is Tier.ATOM and tier is not Tier.ATOM:
            rows = self.site_of[rows]
        return self._first_of_site[rows] if tier is Tier.FIRST else rows

    def _join(self, template: Template) -> tuple[Indices, list[Indices]]:
        """The site or atom of each grounding, and the solution that it takes of each factor."""
        tier = Tier.ATOM if template.reach is Reach.ATOM else Tier.SITE
        rows = np.arange(len(self.site_of if tier is Tier.ATOM else self.site_problem))
        picks: list[Indices] = []
        for factor, _ in template.uses:
            solutions = self._solutions[factor]
            pick = self._members(rows, tier, factor.tier)
            kept: Indices | NDArray[np.bool_]
            if solutions.counts is None:
                kept = solutions.hashes[0][pick] != _MISSING
                if kept.all():
                    picks.append(pick)
                    continue
                pick = pick[kept]
            else:
                starts = np.cumsum(solutions.counts) - solutions.counts
                kept, pick = runs(starts[pick], solutions.counts[pick])
            rows, picks = rows[kept], [*(p[kept] for p in picks), pick]
        return rows, picks

    def _outputs(
        self, template: Template, picks: list[Indices]
    ) -> Iterator[tuple[str, _Solutions, int, Indices]]:
        for (factor, names), pick in zip(template.uses, picks, strict=True):
            for k, name in enumerate(names):
                yield name, self._solutions[factor], k, pick

    def _labelled(self, sites: Indices, labels: Keys) -> tuple[Indices, Indices]:
        """Which of these pairs are candidates, and their atoms."""
        keys, atoms = self._atoms_by_label
        found, at = _equal(keys, sites.astype(np.uint64) * _SPREAD + labels)
        return found, atoms[at]

    def groundings(
        self, template: Template, rule: Filter | None
    ) -> tuple[Indices, list[Indices], Keys]:
        """Rows and picks as `_join` gives them, less what no rule stands for, and their keys."""
        formula = self._program.formulae[template.formula]
        rows, picks = self._join(template)
        if template.reach is Reach.FOUND_LABEL:
            outputs = self._outputs(template, picks)
            labels = (s.hashes[k][p] for n, s, k, p in outputs if Variable(n) == template.label)
            found, rows = self._labelled(rows, next(labels))
            picks = [pick[found] for pick in picks]
        keys = np.full(len(rows), formula.identity, np.uint64)
        if rule is not None:
            match = np.zeros(len(rows), np.uint64)
            for name, solutions, k, pick in self._outputs(template, picks):
                if name in rule.salts:
                    match += solutions.hashes[k][pick] * rule.salts[name]
            kept, lines = _equal(rule.keys, match)
            rows = rows[kept]
            if template.reach is Reach.ONE_LABEL:
                found, rows = self._labelled(rows, rule.labels[lines])
                kept, lines = kept[found], lines[found]
            picks, keys = (
                [p[kept] for p in picks],
                keys[kept] + rule.labels[lines] * rule.label_salt,
            )
        for name, solutions, k, pick in self._outputs(template, picks):
            if name in formula.salts:
                keys += solutions.hashes[k][pick] * np.uint64(formula.salts[name])
        return rows, picks, keys

    def features(self, template: Template, rule: Filter | None) -> Features:
        rows, picks, keys = self.groundings(template, rule)
        values = None if template.sign > 0 else np.full(len(rows), -1.0)
        for name, solutions, k, pick in self._outputs(template, picks):
            if name == self._program.formulae[template.formula].scale:
                column = solutions.column(k)
                values = template.sign * np.array([column[m] for m in pick.tolist()], np.float64)
        return Features(template.formula, template.reach is Reach.EACH_LABEL, rows, keys, values)


def _owners(texts: Sequence[str], width: int) -> Indices:
    """For each row of a stream, the problem that it came from."""
    return np.repeat(np.arange(len(texts)), [text.count(CELL) // width for text in texts])


def _equal(ordered: Keys, keys: Keys) -> tuple[Indices, Indices]:
    """Every pair of a place in `keys` and a place in `ordered` that hold the same."""
    starts = np.searchsorted(ordered, keys)
    hits = np.flatnonzero(ordered.take(starts, mode="clip") == keys) if len(ordered) else starts[:0]
    ends = np.searchsorted(ordered, keys[hits], side="right")
    owners, places = runs(starts[hits], ends - starts[hits])
    return hits[owners], places
