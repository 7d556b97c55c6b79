"""Variants, goals, and what a teacher is told of a faulty task."""

import math
import random
import unicodedata

import pytest
from courses import add_lesson, one_task

from descentlab.experiment.course.lessons import lessons
from descentlab.experiment.homework.goals import goal_in_words, judge, judge_for_marks
from descentlab.experiment.homework.review import review
from descentlab.experiment.homework.variants import student_key, variant
from descentlab.experiment.settings.file_keys import Faults
from descentlab.mathematics.running.run import Outcome
from descentlab.mathematics.running.single import descend
from descentlab.tasks.pausable import finish

VARY = {"L": [3, 30], "start": [[-2.5, -1], [0.001, 0.002]], "seed": [0, 2**32 - 1]}


def test_variants_never_change():
    """Worked out apart, with sha256sum and Perl's bigint. Marks already given rest on them."""
    assert variant(VARY, "sheet-2", 2, "s17") == {"L": "15.9", "start": "-2.14,0.00137", "seed": "2375296934"}
    assert variant(VARY, "sheet-2", 2, "Zoë  O’Neil") == {"L": "18.7", "start": "-1.24,0.00182", "seed": "815209226"}


def test_variants_fill_their_ranges_and_no_more():
    drawn = [float(variant({"L": [3, 3.5]}, "a", 1, f"s{each}")["L"]) for each in range(3000)]
    assert (min(drawn), max(drawn)) == (3, 3.5)
    assert len({*drawn}) > 480
    assert abs(sum(drawn) / len(drawn) - 3.25) < 0.01


@pytest.mark.parametrize(
    "typed",
    [
        "ZOË O'NEIL",
        " zoë\u00a0 o’neil\t",
        unicodedata.normalize("NFD", "Zoë O'Neil"),
        "Ｚoë+O'Neil",
        "\ufeffZoë O'Ne\u200bil",
    ],
)
def test_a_name_however_typed_is_one_student(typed):
    assert student_key(typed) == "zoë o'neil"


def test_different_names_stay_apart():
    assert len({*map(student_key, ["Li Na", "Lina", "Zoe", "Zoë", "007", "7"])}) == 6
    assert student_key("IŞIK İnan") == student_key("Işık inan")


def both(assignment, **answer):
    """As the page judges it, and as the marking does."""
    experiment = assignment.experiment(answer)
    shown = finish(descend(experiment.objective, experiment.recipe(), experiment.start))
    return finish(judge(assignment, experiment, shown)), finish(judge_for_marks(assignment, experiment))


def task(monkeypatch, *text):
    return add_lesson(monkeypatch, one_task(*text)).assignment(1, "s17")


@pytest.mark.parametrize(
    ("goal", "eta", "is_met", "said"),
    [  # On the bowl the loss is 3.62 (1 − η)^2k.
        ('outcome = "minimum", steps = 31', 0.2, True, "minimum in 31 steps."),
        ('outcome = "minimum", steps = 30', 0.2, False, "in 31 steps (1 too many)"),
        ('outcome = "minimum"', 2.5, False, "diverges"),
        ('outcome = "cycling"', 2, True, "cycles"),
        ("steps = 400", 1e100, False, "without meeting the stopping rule"),
        ("evaluations = 9", 0.5, False, "10 evaluations (1 too many)"),
        ("loss = 0.1, steps = 3", 0.5, True, "below 0.1 in 3 steps"),
        ("loss = 0.1, steps = 2", 0.5, False, "(1 too many)"),
        ('loss = "L/10"', 0.001, False, "down to 1.33"),
        ('find = "2/L"', 2.04, True, "within 2%"),
        ('find = "2/L"', 2.05, False, "too high, by between 2% and 5%"),
        ('find = "2/L"', 0.1, False, "too low, by more than a factor of 10"),
    ],
)
def test_each_kind_of_goal(monkeypatch, goal, eta, is_met, said):
    on_page, marked = both(task(monkeypatch, f'free = ["eta"], {goal}'), eta=eta)
    assert on_page.is_met == marked.is_met == is_met
    assert said in on_page.words


def test_the_count_of_steps_is_the_closed_forms(monkeypatch):
    assignment, draws = task(monkeypatch, 'free = ["eta"], outcome = "minimum", steps = 40'), random.Random(1)
    for eta in (draws.uniform(0.05, 2.1) for _ in range(60)):
        assert [each.is_met for each in both(assignment, eta=eta)] == [abs(1 - eta) ** 80 <= 1e-6] * 2


@pytest.mark.parametrize(("goal", "eta"), [("steps = 3", 0.9), ("steps = 3", 1.1), ("loss = 0.905, steps = 1", 0.5)])
def test_a_tie_counts_whichever_way_it_is_rounded(monkeypatch, goal, eta):
    assignment = task(monkeypatch, f'free = ["eta"], {goal}')
    for each in (math.nextafter(eta, 0), eta, math.nextafter(eta, 9)):
        assert [(judged.is_met, judged.is_borderline) for judged in both(assignment, eta=each)] == [(True, False)] * 2


def test_a_run_that_rounding_decides_is_not_promised_a_mark_but_gets_one(monkeypatch):
    chaos = 'formula = "x^4/4 - x^2/2", start = [0.3], eta = 0.1, steps = 300, stop = "budget"'
    assignment = task(monkeypatch, 'free = ["eta"], loss = -0.24999', chaos)
    judged = [both(assignment, eta=1.9 + each / 1000) for each in range(40)]
    assert any(on_page.is_borderline for on_page, _ in judged)
    assert all(marked.is_met for on_page, marked in judged if on_page.is_met or on_page.is_borderline)


@pytest.mark.parametrize(
    "goal", ["steps = 60", "evaluations = 70", 'outcome = "minimum", steps = 60', "loss = 1e-4, steps = 40"]
)
def test_the_page_and_the_marking_agree(monkeypatch, goal):
    """The marking cuts runs short, and the page does not."""
    settings = 'surface = "himmelblau", eta = 0.01, steps = 150, tol = 1e-4'
    assignment, draws = task(monkeypatch, f'free = ["method", "eta"], {goal}', settings), random.Random(2)
    methods = draws.choices(["gd", "nesterov", "adam", "armijo", "bfgs", "newton"], k=40)
    judged = [both(assignment, method=method, eta=10 ** draws.uniform(-2.5, 0)) for method in methods]
    assert {(page.is_met, marked.is_met) for page, marked in judged if not page.is_borderline} == {
        (True, True),
        (False, False),
    }


def test_another_method_brings_no_suggestions_with_it(monkeypatch):
    recipe = (
        task(monkeypatch, 'free = ["method"], steps = 9', 'surface = "rastrigin", eta = 0.002')
        .experiment({"method": "sgd"})
        .recipe()
    )
    assert (recipe.method.name, recipe.eta, recipe.sigma, recipe.steps) == ("sgd", 0.002, 0, 500)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('free = ["eta"]', "task: It has no goal"),
        ("steps = 4", "task, free: This key is missing"),
        ('free = ["etta"], steps = 4', "Did you mean eta?"),
        ('free = ["lr"], steps = 4', "Did you mean eta?"),
        ('free = ["eta"], outcome = "converged"', "Choose from minimum"),
        ('free = ["eta"], find = 1, within = "5%"', "0.05 for 5%"),
        ('free = ["eta"], steps = 4, vary = { sigmma = [1, 2] }', "Did you mean sigma?"),
        ('free = ["beta"], steps = 4', "does not use beta"),
        ('free = ["kappa"], steps = 4', "task, free, kappa: It is a setting of ellipse"),
        ('free = ["eta"], stpes = 4', "Did you mean steps?"),
        ('free = ["eta"], outcome = "min"', "task, outcome"),
        ('free = ["eta"], find = "2/M"', "task, find"),
        ('free = ["eta"], find = 0', "It is 0"),
        ('free = ["eta", "sigma"], find = 1', "Say which"),
        ('free = ["eta"], steps = 4, allow = ["map"]', "Did you mean maps?"),
        ('free = ["start"], steps = 4, allow = ["tune"]', "must be free"),
        ('free = ["eta"], steps = 4, vary = { sigma = [2, 1] }', "vary, sigma: “[2, 1]” is not a range"),
        ('free = ["eta"], steps = 4, vary = { sigma = [-1, 1] }', "out of range"),
        ('free = ["eta"], steps = 4, vary = { start = [1, 2] }', "vary, start"),
        ('free = ["eta"], steps = 4, vary = { method = [1, 2] }', "Only the start"),
        ('free = ["eta"], steps = 4, solution = { tol = 1 }', "solution, tol"),
    ],
)
def test_a_faulty_task_is_refused_with_its_place(monkeypatch, text, said):
    with pytest.raises(Faults) as faults:
        add_lesson(monkeypatch, one_task(text))
    assert str(faults.value.problems[0]).startswith("step 1, task")
    assert said in str(faults.value.problems[0])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('free = ["eta"], steps = 3', None),
        ('free = ["eta"], steps = 200', "met with no change"),
        ('free = ["eta"], steps = 40, vary = { eta = [0.01, 0.2] }', "no change in the variant eta = 0.2"),
        ('free = ["eta"], loss = -1', "cannot be met"),
        ('free = ["start"], steps = 100, solution = { start = [1, 1] }', "solution does not meet"),
        ('free = ["eta"], steps = 1, solution = { eta = "1/L" }', None),
        ('free = ["eta"], find = "3/L", outcome = "minimum"', "cannot be met"),
    ],
)
def test_the_teacher_is_told_of_a_task_that_is_too_hard_or_too_easy(monkeypatch, text, said):
    doubts = review(
        [add_lesson(monkeypatch, one_task(text, 'surface = "bowl", eta = 0.05, stop = "gap", steps = 150'))]
    )
    assert [said in doubt and doubt.startswith("sheet-2, step 1, task") for doubt in doubts] == [True] * bool(said)


def test_every_built_in_task_can_be_met_and_needs_a_change():
    assert review(lessons().values()) == []


@pytest.mark.parametrize("outcome", Outcome)
def test_every_outcome_has_words(monkeypatch, outcome):
    lesson = add_lesson(monkeypatch, one_task(f'free = ["eta"], outcome = "{outcome}"'))
    assert goal_in_words(lesson.assignment(1, "")).endswith(".")
