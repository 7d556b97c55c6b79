"""What the page and Python say to each other. static/messages.d.ts is written from these types and the actions'."""

from collections.abc import Mapping, Sequence
from types import UnionType
from typing import Any, Literal, TypeAlias, TypedDict, Union, cast, get_args, get_origin, is_typeddict

from descentlab.mathematics.running.run import Run
from descentlab.pictures.charts.chart import Chart, Contours, Raster
from descentlab.pictures.slicing import SlicedRun
from descentlab.pictures.surface_3d import Mesh, Surface3D

Cue: TypeAlias = Literal["play", "end"] | int  # what the playhead does when the runs arrive; a step is paused at
Prefixed: TypeAlias = str | Chart | Contours | Raster | None


class Action(TypedDict, total=False):
    """Its other keys are the arguments of the function that `do` names: see actions/."""

    do: str
    cue: Cue | None
    gesture: str | None  # changes in one gesture, such as a drag, are undone as one


class Request(TypedDict):
    id: int
    playhead: int
    actions: list[Action]


class Download(TypedDict):
    name: str
    content: bytes
    caveats: list[str]
    isStill: bool  # the content is a replay that stands still, for the browser to make a PNG of


class Command(TypedDict):
    text: str
    advice: str


class UploadLimit(TypedDict):
    bytes: int
    refusal: str


class HomeworkState(TypedDict):
    owner: str  # the course and the student
    lesson: str
    saved: dict[str, str] | None  # what the browser is to keep, once it has said what it has
    heading: str
    links: list[str]
    fileName: str


class Parts(TypedDict, total=False):
    """What has changed on the page. There are also `html:REGION`, `chart:SLOT` and `background:SLOT`."""

    answers: int  # a request's id
    progress: float | None  # None once the work is done
    waiting: bool  # for a worker
    address: str | None  # what the page was opened from; None if the address bar is not the lab's
    plots: dict[str, str]
    notice: str
    cue: Cue
    link: str
    stepInLink: int | None
    history: dict[str, bool]
    looks: dict[str, str | bool]
    start: Sequence[float]
    run: Run | SlicedRun
    growing: bool  # the runs are still being made
    awaitsVerdict: bool  # the paths are new, but the verdict and the charts are still those of the last start
    steps: int
    outOfView: bool
    followsPlayhead: bool
    relief: Surface3D | None
    reliefMesh: Mesh
    coefficients: bytes | None  # doubles, a row for each step
    linkCaveat: str
    linkWithRows: str | None
    linkOpened: bool
    awaitedTable: Literal["asked for", "missed"] | None
    uploadTicket: float | None
    uploadLimit: UploadLimit
    download: Download
    homework: HomeworkState | None
    forgottenAnswers: list[str]
    command: Command


def prefixed(kind: Literal["html", "chart", "background"], **parts: Prefixed) -> Parts:
    return cast(Parts, {f"{kind}:{name}": part for name, part in parts.items()})


def conforms(value: Any, hint: Any) -> bool:
    """Whether a value, as JSON gives it, has this type."""
    origin, inner = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(conforms(value, each) for each in inner)
    if origin is Literal:
        return value in inner
    if origin in (list, Sequence):
        return isinstance(value, list | tuple) and all(conforms(each, inner[0]) for each in value)
    if origin in (dict, Mapping):
        return isinstance(value, dict) and all(conforms(each, inner[1]) for each in value.values())
    if is_typeddict(hint):
        has_keys = isinstance(value, dict) and hint.__required_keys__ <= value.keys()
        return has_keys and all(conforms(value[key], of) for key, of in hint.__annotations__.items() if key in value)
    return hint is Any or isinstance(value, int | float if hint is float else hint)
