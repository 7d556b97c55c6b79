"""Exports for the page, whose files travel over a connection that all visitors share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from descentlab.experiment.course.folder import use_named_folder
from descentlab.experiment.data import Sample
from descentlab.experiment.experiment import Experiment
from descentlab.experiment.results import results_of
from descentlab.experiment.settings.viewing import Viewing
from descentlab.experiment.storage.saved import with_rows, with_table
from descentlab.mathematics.running.chunks import step_cost
from descentlab.mathematics.running.run import Run
from descentlab.pictures.exports.caveats import caveats
from descentlab.pictures.exports.formats import KINDS
from descentlab.pictures.exports.replay import replay
from descentlab.pictures.exports.subject import Subject
from descentlab.problems import BadInput
from descentlab.tasks.pausable import Task, finish

MOST_STEPS_LISTED = 250_000  # a larger message would hold up everyone on the server
MOST_NUMBERS_LISTED = 1_000_000  # steps × variables
_LIGHT_STEPS, _LIGHT_NUMBERS, _LIGHT_OPERATIONS = 20_000, 100_000, 50_000_000  # a few tenths of a second


class Download(NamedTuple):
    content: bytes
    caveats: list[str]


def check_size(runs: Sequence[Run], kind: str) -> None:
    variables = max((run.objective.dimension for run in runs), default=1)
    most = min(MOST_STEPS_LISTED, MOST_NUMBERS_LISTED // variables)
    if KINDS[kind].lists_iterates and (count := sum(run.steps for run in runs)) > most:
        of_many = f" of {variables:,} variables" * (most < MOST_STEPS_LISTED)
        reason = f"These runs have {count:,} steps{of_many}, and the page lists at most {most:,}."
        raise BadInput("export", f"{reason} Take fewer steps, or copy the link and give it to descent-lab export.")


def is_light(runs: Sequence[Run], kind: str) -> bool:
    """It draws nothing, and its runs are short."""
    return (
        (KINDS[kind].lists_iterates or kind == "py")
        and all(run.is_finished for run in runs)
        and sum(run.steps for run in runs) <= _LIGHT_STEPS
        and sum(run.path.size for run in runs) <= _LIGHT_NUMBERS
        and sum(run.steps * step_cost(run.objective, run.recipe) for run in runs) <= _LIGHT_OPERATIONS
    )


def download(experiment: Experiment, looks: Mapping[str, Any], kind: str, is_still: bool = False) -> Task[Download]:
    """It pauses while it makes the runs, but not while it draws."""
    runs = yield from results_of(experiment)
    check_size(runs, kind)
    subject = Subject.of(runs, Viewing(), looks)
    if is_still:
        return Download(replay(subject, is_still), [])
    return Download(KINDS[kind].write(subject), caveats(subject, kind))


def download_stated(stated: dict[str, Any], sample: Sample | None, *request: Any) -> Task[Download]:
    """For a worker process, which is sent settings: they are far smaller than the runs, and make the same ones."""
    use_named_folder()
    return download(Experiment.of(with_table(with_rows(stated, sample))), *request)


def whole(work: Callable[[], Task[Download]]) -> Download:
    return finish(work())
