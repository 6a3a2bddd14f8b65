"""Our Apriori against mlxtend's miners: `python -m benchmarks.mining CORPUS`.

A transaction is an argument of the corpus, with its role and the items of the thesis's Table 2.2.
Each miner gets the same transactions in a new process, and must find the rules of two or three
items, at support 15 and confidence 80%, that no shorter rule makes redundant. mlxtend is timed for
its encoding and its itemsets alone; they are turned into rules afterwards, to compare them.
"""

import argparse
import resource
import signal
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from dataclasses import replace
from importlib import import_module
from itertools import combinations
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from rolelogic.experiments.memory import peak_megabytes
from rolelogic.grounding.grounder import Grounder
from rolelogic.language.checker import check
from rolelogic.language.sources import Sources
from rolelogic.learning.apriori import Codes, Thresholds, associations
from rolelogic.models.training import BATCH
from rolelogic.rule_files import library
from rolelogic.tasks.roles import frames as roles
from rolelogic.tasks.roles.corpus import read_sentences

LIMITS = Thresholds(support=15, confidence=0.8, max_confidence=1, min_items=2, max_items=3)
GIGABYTES, SECONDS = 4, 60
TRANSACTIONS = """
#include "roles/schema.mln"
gold(node, node, label)
transaction(p, i, r, c, a, b, y, z, x, l) :- gold(p, i, r), constituent_type(i, c),
    firstword(i, a), firstword_pos(i, b), lastword(i, y), lastword_pos(i, z), path(p, i, x),
    trigger_lemma(p, l).
"""
PEERS: Mapping[str, tuple[str, Mapping[str, bool]]] = {
    "mlxtend apriori": ("apriori", {}),
    "mlxtend apriori, low_memory": ("apriori", {"low_memory": True}),
    "mlxtend fpgrowth": ("fpgrowth", {}),
}

Item = tuple[int, int]  # a column, and the code of a value
Rules = set[tuple[frozenset[Item], int, int]]  # items, role, support
ROLE = -1  # the role's column


def transactions(corpus: Path) -> Codes:
    """A row of codes for each argument, with the role last."""
    sources = Sources([library()])
    sources.add_text(TRANSACTIONS, "transactions")
    grounder = Grounder(check(sources, [*roles.EVIDENCE, "gold"]), ["transaction"], hidden=False)
    problems = [roles.labelled(sentence) for sentence in read_sentences([corpus])]
    rows = []
    for k in range(0, len(problems), BATCH):
        batch = [
            replace(p.evidence, facts={**p.evidence.facts, "gold": p.gold[roles.HIDDEN]})
            for p in problems[k : k + BATCH]
        ]
        answers = grounder.ground(dict(enumerate(batch))).answers["transaction"]
        rows += [(*row[3:], row[2]) for answer in answers for row in answer]
    columns = zip(*rows, strict=True)
    return np.column_stack([np.unique(column, return_inverse=True)[1] for column in columns])


def ours(table: Codes) -> tuple[float, float, Rules]:
    """CPU seconds, the megabytes that mining added, and the rules."""
    start, idle = time.process_time(), peak_megabytes()
    columns = [(np.arange(len(table)), column) for column in table.T[:ROLE]]
    found = associations(table[:, ROLE], columns, LIMITS)
    costs = time.process_time() - start, peak_megabytes() - idle
    return *costs, {(frozenset(rule.items), rule.label, rule.support) for rule in found}


def peer(table: Codes, name: str) -> tuple[float, float, Rules]:
    """The same. Items that are too rare are dropped first, which spares mlxtend most columns."""
    function, options = PEERS[name]
    miner = getattr(import_module("mlxtend.frequent_patterns"), function)
    frame = import_module("pandas").DataFrame
    resource.setrlimit(resource.RLIMIT_AS, (GIGABYTES << 30, GIGABYTES << 30))
    signal.setitimer(signal.ITIMER_PROF, SECONDS)  # of CPU time; it ends the process
    start, idle = time.process_time(), peak_megabytes()
    items = [
        (column, int(code))
        for column in range(ROLE, table.shape[1] - 1)
        for code in np.flatnonzero(np.bincount(table[:, column]) >= LIMITS.support)
    ]
    matrix = np.empty((len(items), len(table)), np.bool_)
    for row, (column, code) in zip(matrix, items, strict=True):
        row[:] = table[:, column] == code
    support = (LIMITS.support - 0.5) / len(table)
    found = miner(frame(matrix.T, copy=False), support, max_len=LIMITS.max_items + 1, **options)
    costs = time.process_time() - start, peak_megabytes() - idle
    counts = {
        frozenset(items[k] for k in itemset): round(share * len(table))
        for itemset, share in zip(found["itemsets"], found["support"], strict=True)
    }
    return *costs, rules_among(counts)


def rules_among(counts: Mapping[frozenset[Item], int]) -> Rules:
    confident = {}
    for itemset, support in counts.items():
        column, role = min(itemset)
        body = itemset - {(column, role)}
        long_enough = column == ROLE and len(body) >= LIMITS.min_items
        if long_enough and support / counts[body] >= LIMITS.confidence:
            confident[body, role] = support
    return {
        (body, role, support)
        for (body, role), support in confident.items()
        if not any(
            (frozenset(shorter), role) in confident
            for size in range(1, len(body))
            for shorter in combinations(body, size)
        )
    }


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a corpus with roles")
    table = transactions(parser.parse_args(arguments).corpus)
    print(f"{len(table):,} transactions", flush=True)
    expected: Rules = set()
    for name in ("rolelogic", *PEERS):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            job = pool.submit(peer, table, name) if name in PEERS else pool.submit(ours, table)
            try:
                seconds, megabytes, rules = job.result()
            except MemoryError as error:
                outcome = f"needs over {GIGABYTES} GB ({error})"
            except BrokenExecutor:
                outcome = f"was stopped; its limit is {SECONDS} s of CPU"
            else:
                expected = expected if name in PEERS else rules
                outcome = (
                    f"{seconds:.2f} s of CPU, {megabytes:.0f} MB added, {len(rules):,} rules, "
                    f"{len(rules ^ expected)} not in common with ours"
                )
        print(f"{name}: {outcome}", flush=True)


if __name__ == "__main__":
    main()
