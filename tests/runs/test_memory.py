"""New words may fill the caches, which are small, and nothing else."""

import gc
import runpy
import sys
from pathlib import Path

from rolelogic.formats import plain
from rolelogic.tasks.dispatch import LabelOptions, task_named

GAUGES = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "gauges.py"))
atoms, caches = GAUGES["atoms"], GAUGES["caches"]
TEXT = "IL-{0} induces the phosphorylation of STAT{0} and Jak{0} in zq{0}ated T{0} cells. "
EMPTIED = (
    "nb_delete(matches)" + ", garbage_collect, garbage_collect_clauses, garbage_collect_atoms" * 3
)


def test_words_leave_nothing_behind_in_python_or_prolog():
    task = task_named("statements")  # which has both models at work
    labeller = task.labeller(LabelOptions("events"))

    def left_after(numbers):
        text = "".join(map(TEXT.format, numbers))
        (found,) = labeller.label([plain.document("a", text)]).documents
        assert len(found.statements) >= len(numbers)
        del found
        for cache in caches():
            if isinstance(cache, dict) or cache.cache_info().maxsize > 1000:
                cache.clear() if isinstance(cache, dict) else cache.cache_clear()
        gc.collect()
        sys._clear_type_cache()
        return atoms(EMPTIED), sys.getallocatedblocks()

    left_after(range(1000, 1010))
    before, after = left_after(range(2000, 2060)), left_after(range(3000, 3060))
    assert after[0] - before[0] < 50 and after[1] - before[1] < 100  # for 300 new words

    for cache in caches():
        if isinstance(cache, dict):
            assert max((cache[str(k)] and len(cache)) for k in range(70_000)) < 60_000
        else:
            assert cache.cache_info().maxsize <= 1 << 14, cache


def test_prologs_atom_table_stays_small_as_a_pattern_meets_new_words(answers):
    rules = 'w(text)\nodd(x) :- w(x), matches(x, "a1$").'
    before = atoms() if answers(rules, "odd", w=[("a1",)]) else 0
    for start in range(0, 75_000, 15_000):
        assert not answers(rules, "odd", w=[(f"w{k}",) for k in range(start, start + 15_000)])
    assert atoms("garbage_collect_clauses, garbage_collect_atoms") - before < 20_000
