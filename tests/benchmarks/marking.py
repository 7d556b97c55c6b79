"""Marking a made-up class, beside the runs alone. Run: python tests/benchmarks/marking.py [STUDENTS]

Each student has their own variants of the built-in problem set and answers of their own, about half of them right.
"""

import random
import subprocess
import sys
import zipfile
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from descentlab.experiment.course.lessons import lessons
from descentlab.tasks.pausable import finish

STUDENTS = int(sys.argv[1]) if len(sys.argv) > 1 else 500
LESSON, draws = lessons()["problem-set"], random.Random(0)


def answers(student):
    def about(value, spread):
        return f"{value * (1 + draws.uniform(-spread, spread)):.5g}"

    to_find = {part: LESSON.assignment(part, student).targets for part in (3, 7, 8)}
    return {
        1: {"eta": about(0.3, 0.5)},
        2: {"start": about(0.1, 15)},
        4: {"eta": about(0.22, 0.4), "beta": about(0.75, 0.2)},
        5: {"clip": about(30, 0.99)},
        6: {"method": draws.choice(["bfgs", "newton", "adam"]), "eta": about(0.8, 0.25)},
        9: {"eta": f"0.1 + {draws.choice([9.9, about(9, 0.1)])}k"},
    } | {part: {name: about(value, 0.006) for name, value in each.items()} for part, each in to_find.items()}


with TemporaryDirectory() as folder:
    handed_in = {f"s{number}": answers(f"s{number}") for number in range(STUDENTS)}
    with zipfile.ZipFile(path := Path(folder, "hand-ins.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for student, given in handed_in.items():
            links = (LESSON.assignment(part, student).link(answer, student) for part, answer in given.items())
            archive.writestr(f"{student}/onlinetext.html", "".join(f"<p>{escape(link)}</p>" for link in links))
    began = perf_counter()
    done = subprocess.run([sys.executable, "-m", "descentlab", "check", LESSON.name, path], capture_output=True)
    marking = perf_counter() - began
    assert (done.returncode, done.stderr, done.stdout.count(b"\n")) == (0, b"", STUDENTS + 1), done.stderr

began = perf_counter()
for student, given in handed_in.items():
    for part, answer in given.items():
        finish(LESSON.assignment(part, student).experiment(answer).descend())
running = perf_counter() - began
print("| students | answers | `check`, start to end | each answer run once | ratio |\n|---|---|---|---|---|")
print(f"| {STUDENTS} | {STUDENTS * len(LESSON.step):,} | {marking:.1f} s | {running:.1f} s | {marking / running:.2f} |")
