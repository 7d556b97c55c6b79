"""The sweep: `python -m sweep.verdicts [COUNT [FIRST_SEED]]`, in `tests/`. It fails on a false statement."""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from sweep import experiments, larger
from sweep.claims import objections
from sweep.referee import LargerReferee, Referee

import descentlab

WEAK = ("unfinished", "level-spot")


def try_one(seed):
    """The outcome, whether a cause or advice comes with it, and the false statements."""
    is_larger = seed % 4 == 3
    loss, settings, factor = (larger if is_larger else experiments).draw(seed)
    if eta := descentlab.run(**settings | {"steps": 1}).settings.get("eta"):
        settings["eta"] = float(f"{eta * factor:.3g}")
    referee = (LargerReferee if is_larger else Referee)(loss, settings)
    run = referee.run
    wrong = [f"seed {seed}: {objection}\n  {run.link}\n  {run.verdict}" for objection in objections(referee)]
    return str(run.outcome), any(f" {word}" in run.verdict for word in ("Given ", "With η", "With β", "Without")), wrong


def main(count=5_000, first=0):
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(try_one, range(first, first + count), chunksize=20))
    wrong = [line for *_, lines in results for line in lines]
    weak = [advised for outcome, advised, _ in results if outcome in WEAK]
    print(*wrong, sep="\n")
    print(", ".join(f"{outcome} {n}" for outcome, n in Counter(outcome for outcome, *_ in results).most_common()))
    print(f"{len(wrong)} false statements in {count:,} experiments.")
    print(f"{len(weak) / count:.1%} have a weak verdict; {sum(weak) / len(weak):.0%} of those have tested advice.")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
