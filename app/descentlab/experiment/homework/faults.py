"""What is wrong with how a task is written. This makes no run, so it is checked wherever a folder loads."""

from collections.abc import Iterator

from descentlab.experiment.course.lessons import Lesson
from descentlab.experiment.experiment import OF_THE_PICTURE
from descentlab.experiment.homework.assignment import PLACEHOLDER, Assignment
from descentlab.experiment.homework.exercise import Exercise
from descentlab.experiment.homework.variants import extremes
from descentlab.experiment.settings.declarations import PER_RUN, SHARED, suggested_setting
from descentlab.experiment.settings.parameter_types import Real
from descentlab.experiment.settings.per_run import IDENTITY, settings_in_use
from descentlab.problems import BadInput

_NEVER_FREE = ("surface", "formula", "data", "columns", "positive", "model", "home", *OF_THE_PICTURE, *IDENTITY)
_OFF_UNTIL_SET = ("schedule", "period", "warmup", "clip", "batch", "weight_decay", "sampling")


def exercise_faults(lesson: Lesson, part: int) -> Iterator[BadInput]:
    """Each one's `setting` is its place in the step."""
    step = lesson.step[part - 1]
    if not step.ask.strip():
        yield BadInput("ask", "A task needs it, to say what to do. Add it.")
    for key, words in step.texts.items():
        for name in (name for name in PLACEHOLDER.findall(words) if name not in step.task.vary):
            yield BadInput(key, f"{{{{{name}}}}} stands for a setting under vary, and there is none called that.")
    if faults := list(_key_faults(step.task)):
        yield from faults
        return
    try:
        for drawn in extremes(step.task.vary):
            yield from _variant_faults(Assignment(lesson, part, drawn))
    except BadInput as problem:
        key = problem.setting if problem.setting in ("find", "loss") else f"vary, {problem.setting}"
        yield BadInput(f"task, {key}", problem.reason, problem.column)


def _key_faults(exercise: Exercise) -> Iterator[BadInput]:
    settings = {name: setting for name, setting in (PER_RUN | SHARED).items() if name not in _NEVER_FREE}
    if not exercise.free or len({*exercise.free}) < len(exercise.free):
        yield BadInput("task, free", 'Name each setting that the student may change once, as in ["eta"].')
        return
    for name in (name for name in exercise.free if name not in settings):
        meant = suggested_setting(name, settings)
        yield BadInput("task, free", f"{name} is no setting that a student can be given. {meant}")
    if not (exercise.judges_the_run or exercise.targets):
        yield BadInput("task", "It has no goal. Add outcome, steps, evaluations, loss or find.")
    if isinstance(exercise.find, str) and len(exercise.free) > 1:
        yield BadInput("task, find", 'Say which free setting it is for, as in find = { eta = "2/L" }.')
    for key, names in (("find", exercise.targets), ("solution", exercise.solution)):
        for name in (name for name in names if name not in exercise.free):
            yield BadInput(f"task, {key}, {name[:40]}", "The student cannot change it. Add it to free.")
    for name in exercise.targets.keys() & settings.keys():
        if not isinstance(settings[name], Real):
            yield BadInput(f"task, find, {name}", "Only a setting that is one number can be found.")


def _variant_faults(assignment: Assignment) -> Iterator[BadInput]:
    free = assignment.exercise.free
    if 0 in assignment.targets.values():
        yield BadInput("task, find", "It is 0, and within is a share of it. Ask for an outcome or a loss instead.")
    _ = assignment.loss_to_beat  # which raises if it cannot be worked out
    try:
        experiment = assignment.experiment({})
    except BadInput as problem:
        yield BadInput(f"task, free, {problem.setting}", problem.reason)
        return
    run = experiment.runs[0]
    tuned = {"eta", *["beta"] * ("beta" in run.method.settings or "method" in free)}
    if assignment.allows("tune") and (len(experiment.runs) > 1 or not tuned <= {*free}):
        yield BadInput("task, allow", "Tune changes η and any β of every run, so they must be free, with no vs.")
    in_use = (*settings_in_use(run, experiment.objective), *_OFF_UNTIL_SET)
    for name in (name for name in free if name in PER_RUN and name not in in_use and "method" not in free):
        yield BadInput("task, free", f"{run.method.label} does not use {name}. Choose another method or setting.")
