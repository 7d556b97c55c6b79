"""A made-up course with tasks, for the tests of homework."""

import tomllib
from pathlib import Path

from descentlab.experiment.course.lessons import checked_lesson, lessons

SHEET = """\
format = 2
title = "Sheet 2"

[[step]]
ask = "Cut the loss a millionfold in at most 40 steps."
notice = "Longer steps help, up to a point."
settings = { surface = "bowl", eta = 0.05, stop = "gap" }
task = { free = ["eta"], outcome = "minimum", steps = 40, points = 3 }

[[step]]
ask = "With κ = {{kappa}}, find the largest stable η."
notice = "It is 2/L."
settings = { surface = "ellipse", eta = 0.01, steps = 100 }
task = { free = ["eta"], find = "2/L", within = 0.01, points = 2, vary = { L = [3, 30], kappa = [5, 20] } }
"""
SURFACE = """title = "Soft bowl"
formula = "ln(cosh(x)) + x^2/2 + 2y^2"
window = [-3, 3, -3, 3]
start = [-2, 1.5]
minima = [[0, 0]]

[facts]
L = 4
mu = 1
convex = true
strongly_convex = true
f_star = 0

[suggest]
all = { eta = 0.1 }
"""
LESSON = """title = "Week 3: η"

[settings]
surface = "soft-bowl"

[[step]]
ask = "Where to?"
notice = "Down."
settings = { eta = "1/L" }

[[step]]
notice = "Again."
"""


def write_course(folder, text=SHEET):
    folder.mkdir(exist_ok=True)
    (folder / "sheet-2.toml").write_text(text, encoding="utf-8")
    return folder


def add_lesson(monkeypatch, text=SHEET):
    lesson = checked_lesson(tomllib.loads(text), Path("sheet-2.toml"))
    monkeypatch.setitem(lessons(), lesson.name, lesson)
    return lesson


def one_task(task, settings='surface = "bowl", eta = 0.05, stop = "gap"', ask="Do it."):
    step = f'ask = "{ask}"\nnotice = "The secret."\nsettings = {{ {settings} }}\ntask = {{ {task} }}'
    return f'format = 2\ntitle = "Sheet 2"\n[[step]]\n{step}\n'
