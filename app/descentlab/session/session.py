"""One visitor's state, and the pictures and words that follow from it."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from descentlab.experiment.course.folder import use_named_folder
from descentlab.experiment.course.lessons import Lesson, Step, lessons, with_lesson
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.settings.declarations import MOST_STEPS_ON_PAGE, PER_RUN, SETTINGS, Holder
from descentlab.experiment.settings.viewing import VIEWING, Viewing
from descentlab.experiment.storage.links import read_link, write_link
from descentlab.mathematics.losses.from_formula import TYPED
from descentlab.mathematics.losses.own_function import OWN
from descentlab.mathematics.losses.plane import Plane, Slice
from descentlab.mathematics.losses.window import Window
from descentlab.mathematics.methods.recipe import Recipe
from descentlab.mathematics.running.run import Run
from descentlab.pictures.charts.chart import Chart
from descentlab.pictures.framing import frame_start, home_window
from descentlab.pictures.scene import Scene
from descentlab.pictures.slicing import slice_for
from descentlab.problems import BadInput
from descentlab.session.drafts import Drafts
from descentlab.session.history import Change, History, Moment
from descentlab.session.lesson_steps import has_runs_of_step, window_of_step
from descentlab.session.messages import Cue
from descentlab.session.streaming import Stream
from descentlab.session.task_changes import change_task, resume_task
from descentlab.session.worker import Worker, in_place
from descentlab.tasks.pausable import T, Task
from descentlab.tasks.session_cache import Item, SessionCache

if TYPE_CHECKING:  # these are imported with the first task, or by a server
    from descentlab.experiment.homework.assignment import Assignment
    from descentlab.session.answers import Answers, Homework
    from descentlab.session.jobs.board import Jobs

_LARGE_PATH = 1_000_000  # bytes
PLAIN_VIEWS = ("loss", "table")  # the other tabs come with theory
_PLACE_IN_LESSON = ("lesson", "part", "student")


class Session:
    def __init__(
        self,
        experiment: Experiment | None = None,
        in_worker: Worker = in_place,
        has_matplotlib: bool = True,
        jobs: "Jobs | None" = None,
    ) -> None:
        self.jobs = jobs  # those of all of a server's visitors
        self.in_worker = in_worker
        self.has_matplotlib = has_matplotlib
        self.experiment = experiment or Experiment(MOST_STEPS_ON_PAGE)
        self.viewing = Viewing()
        self.problems: list[BadInput] = []
        self.refused: Mapping[str, Any] = {}  # the values behind the problems
        self.drafts = Drafts()
        self.history = History()
        self.playhead = 0
        self.aspect = 1.2
        self.cue: Cue | None = None
        self.runs: list[Run] = []  # those on show, which may not be finished
        self._latest_stream = Stream(self.as_job)
        self.is_sliding = False  # a slider is held, so the slice must not turn
        self._slice: Slice | None = None  # the one on show
        self.charts: dict[str, Chart] = {}  # those on screen, by slot
        self.arriving = bytearray()  # an upload, as its pieces come in
        self.is_exporting = False
        self.cache = SessionCache(self.as_job)

    @property
    def runs_own_code(self) -> bool:
        """As in a notebook, whose functions no worker can reach."""
        return self.experiment.surface == OWN or any(run.method.is_own for run in self.experiment.runs)

    def as_job(
        self, work: Callable[[], Generator[Item, None, T]], key: object = None, has_drafts: bool = False
    ) -> Generator[Item, None, T]:
        if not self.jobs or self.runs_own_code:
            return work()
        return self.jobs.follow(work, key, has_drafts, id(self), is_private=self.experiment.loaded.shows_own)

    def drop_work(self) -> None:
        self.cache.clear()
        self._latest_stream = Stream(self.as_job)

    @property
    def selected(self) -> int:
        return self.viewing.selected_among(len(self.experiment.runs))

    @property
    def plane(self) -> Plane:
        """The one on show, unless the surface or the choice of slice has changed since."""
        return self._suitable_slice or self.experiment.loaded.plane

    @property
    def _suitable_slice(self) -> Slice | None:
        wanted = self.experiment.objective.dimension, self.experiment.sliced_variables
        return self._slice if self._slice and (len(self._slice.origin), self._slice.variables) == wanted else None

    @property
    def link(self) -> str:
        if task := self.assignment:
            return task.link(task.answer_in(self.experiment), self.viewing.student, self.viewing.stated_in_link())
        at = {"at": str(self.step_in_link)} if self.step_in_link else {}
        return write_link(self.experiment.stated() | at | self.viewing.stated_in_link())

    @property
    def step_in_link(self) -> int | None:
        """A lesson's answer speaks of what is on the screen, so it reopens where it was. All else opens at step 0."""
        return self.playhead if self.lesson and not (self.is_asking or self.assignment) else None

    @property
    def lesson(self) -> Lesson | None:
        return lessons().get(self.viewing.lesson) if self.viewing.lesson else None

    @property
    def lesson_step(self) -> Step | None:
        return self.lesson.step[self.viewing.part - 1] if self.lesson else None

    @property
    def assignment(self) -> "Assignment | None":
        """The open step's task, if it is one."""
        return self.lesson.assignment(self.viewing.part, self.viewing.student) if self.lesson else None

    @cached_property
    def homework(self) -> "Homework":
        from descentlab.session.answers import Homework

        return Homework()

    @property
    def answers(self) -> "Answers":
        assert self.lesson
        return self.homework.of(self.lesson, self.viewing.student)

    @property
    def is_asking(self) -> bool:
        step = self.lesson_step
        return bool(step and step.ask and not step.task and not self.viewing.revealed)

    @property
    def has_left_the_step(self) -> bool:
        """The visitor's runs are no longer those that the lesson speaks of."""
        if assignment := self.assignment:
            return assignment.answer_in(self.experiment) != assignment.opening
        return bool(self.lesson and not has_runs_of_step(self.experiment, self.lesson, self.viewing.part))

    @property
    def home(self) -> Window:
        """What "Restore view" returns to."""
        if self.lesson and (window := window_of_step(self.experiment, self.lesson, self.viewing.part)):
            return window
        return home_window(self.experiment, self.aspect)

    @property
    def is_covered(self) -> bool:
        """Paths, charts and the verdict would answer the question. Runs of the visitor's own are never covered."""
        return bool(self.is_asking and self.lesson_step and self.lesson_step.cover and not self.has_left_the_step)

    def open(self, link: str, **instead: Any) -> None:
        """Start afresh from an address. With settings `instead`, as from a file, theory stays as it is."""
        given, problems = read_link(link)
        try:
            use_named_folder()
        except BadInput as problem:
            problems.append(problem)
        is_revealed = "revealed" in given  # by the address itself, not by one that was pasted into the lesson
        given, unknown = with_lesson(given | instead)
        last, draft = self.experiment.snapshot(), self.drafts.get(self.experiment, "formula")
        student = self.viewing.student
        if self.assignment:  # its formula is not the visitor's, to be kept for them
            last = last._replace(shared={**last.shared, "surface": ""})
        theory = "lesson" in given or bool(instead and self.viewing.theory)
        self.experiment, self.viewing = Experiment(MOST_STEPS_ON_PAGE), Viewing(theory=theory)
        given, refused = self.viewing.take(given)
        self.match_tab_and_theory()
        self.viewing.revealed &= is_revealed and bool(self.lesson)
        self._set_problems([*problems, *unknown, *refused, *self.experiment.update(given)], given)
        if self.assignment and not self.has_left_the_step:
            resume_task(self)
        if self.viewing.student != student and self.assignment:  # Undo would bring back another student's variant
            self.forget_history()
        frame_start(self.experiment, self.aspect)
        self.experiment.inherit(last)
        if draft and self.experiment.surface != TYPED:
            self.drafts.keep(self.experiment, "formula", draft.text, draft.reason)
        self._keep_drafts({name: text for name, text in given.items() if name == "formula"})
        self.cue = self.playhead = self.viewing.at
        self._slice, self.is_sliding = None, False
        if link and not self.history.done:  # the page is still opening, so there is nothing to go back to
            self.history.now = None

    def change(self, given: Mapping[str, Any], is_typed: bool = False) -> None:
        if assignment := self.assignment:
            settings, problems = change_task(self, assignment, given)
        else:
            self.is_sliding = False
            # A lesson and its part are entered only by `open`, which checks them.
            settings, problems = self.viewing.take({key: given[key] for key in given if key not in _PLACE_IN_LESSON})
            self.match_tab_and_theory(keep_tab="view" in given)
            problems += self.experiment.update(settings, self.selected, is_typed) if settings else []
        self._set_problems(problems, given)
        for name in settings.keys() & SETTINGS.keys():
            self.drafts.discard(self.holder_of(name), name)
        if is_typed:
            self._keep_drafts(settings)

    def forget_history(self) -> None:
        self.history = History()

    def match_tab_and_theory(self, keep_tab: bool = True) -> None:
        """A theory tab is never open with theory off, so one of the two gives way. A task has its own rules."""
        if assignment := self.assignment:
            assignment.confine(self.viewing, keep_tab)
        elif not self.viewing.theory and self.viewing.view not in PLAIN_VIEWS:
            self.viewing.param.update({"theory": True} if keep_tab else {"view": "loss"})

    def holder_of(self, setting: str) -> Holder:
        return self.experiment.runs[self.selected] if setting in PER_RUN else self.experiment

    def record(self, gesture: str | None = None, is_undoable: bool = True) -> None:
        """Take note of whatever has changed since the last call."""
        if not is_undoable:
            self.history.now = None
        self.history.record(self._moment(), gesture)
        if assignment := self.assignment:
            self.answers.attempt(assignment, assignment.answer_in(self.experiment))
        self.drafts.discard_outdated([self.experiment, *self.experiment.runs])

    def apply(self, change: Change) -> None:
        """One from the history."""
        now, self.is_sliding = self._moment(), False
        then = change.applied_to(now)
        self.experiment.restore(then.experiment)
        self.experiment.inherit(now.experiment)
        self.viewing.param.update(**then.viewing)
        self.match_tab_and_theory()
        self.problems, self.refused = [], {}
        self.record(is_undoable=False)

    def _moment(self) -> Moment:
        return Moment(self.experiment.snapshot(), {name: getattr(self.viewing, name) for name in VIEWING})

    def _set_problems(self, problems: list[BadInput], given: Mapping[str, Any]) -> None:
        self.problems, self.refused = problems, {problem.setting: given.get(problem.setting) for problem in problems}

    def _keep_drafts(self, typed: Mapping[str, Any]) -> None:
        for problem in self.problems:
            if (name := problem.setting) in SETTINGS and isinstance(typed.get(name), str | list):
                self.drafts.keep(self.holder_of(name), name, typed[name], problem.reason)

    def scene(self) -> Task[Scene]:
        """With every run finished."""
        return (yield from self.scene_of((yield from self.runs_of(self._recipes_to_show()))))

    def scene_of(self, runs: list[Run]) -> Task[Scene]:
        if any(run not in runs and run.path.nbytes > _LARGE_PATH for run in self.runs):  # each view would keep one
            self.cache.forget(lambda each: isinstance(each, Run) and each not in runs)
        experiment, viewing, self.runs = self.experiment, self.viewing, runs
        if self.is_covered:
            viewing = Viewing(run=viewing.run, relief=viewing.relief, theme=viewing.theme, theory=viewing.theory)
        if self.cue is not None:
            self.playhead = {"play": 0, "end": experiment.steps}[self.cue] if isinstance(self.cue, str) else self.cue
        holds_still = self.is_sliding or (experiment.slice_from and not all(run.is_finished for run in runs))
        if not (holds_still and self._suitable_slice):
            is_sliced = experiment.objective.dimension > 2
            self._slice = (yield from slice_for(experiment, runs, self.cache)) if is_sliced else None
        return Scene(experiment, viewing, runs, self.playhead, self.aspect, self.cache, self._slice)

    def runs_of(self, recipes: list[Recipe]) -> Task[list[Run]]:
        stream = self._stream(recipes)
        while True:
            runs = yield from stream.advance()
            if all(run.is_finished for run in runs):
                return runs

    def runs_so_far(self) -> Task[list[Run]]:
        """After a short while's work. It is the same list as last time until there is enough that is new."""
        return self._stream(self._recipes_to_show()).advance()

    def preview_of_runs(self, is_dragged: bool) -> Task[list[Run] | None]:
        return self._stream(self._recipes_to_show()).preview(is_dragged)

    def _recipes_to_show(self) -> list[Recipe]:
        recipes = self.experiment.recipes()
        return [replace(recipe, steps=0) for recipe in recipes] if self.is_covered else recipes

    def _stream(self, recipes: list[Recipe]) -> Stream:
        starts = self.experiment.starts()
        wanted = [(self.experiment.objective, *each) for each in zip(recipes, starts, strict=True)]
        self._latest_stream = self._latest_stream.turned_to(wanted)
        return self._latest_stream
