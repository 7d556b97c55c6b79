"""The messages' types against what is really sent. Run this file to write static/messages.d.ts again."""

import asyncio
import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from inspect import signature
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, is_typeddict

import pytest

from descentlab.pictures.slicing import SlicedRun
from descentlab.pictures.surface_3d import Surface3D
from descentlab.session.actions.registry import ACTIONS
from descentlab.session.dispatcher import Dispatcher
from descentlab.session.messages import Action, Cue, Parts, Request, conforms
from descentlab.session.session import Session

ROOT = Path(__file__).parents[2]
DECLARATIONS = ROOT / "static" / "messages.d.ts"
NAMES = {str: "string", int: "number", float: "number", bool: "boolean", bytes: "Uint8Array<ArrayBuffer>"}
NAMES |= {NoneType: "null", Any: "unknown", Action: "Action", Surface3D: "Relief", SlicedRun: "Run"}


def typescript(hint):
    origin, inner = get_origin(hint), get_args(hint)
    if hint in NAMES:
        return NAMES[hint]
    if origin in (Union, UnionType):
        return " | ".join(map(typescript, inner))
    if origin is Literal:
        return " | ".join(map(json.dumps, inner))
    if origin in (list, Sequence):
        return f"{typescript(inner[0])}[]"
    if origin in (dict, Mapping):
        return f"Record<string, {typescript(inner[1])}>"
    return f"{{ {'; '.join(members(hint))} }}" if is_typeddict(hint) else hint.__name__


def members(typed_dict):
    return [f"{name}: {typescript(hint)}" for name, hint in typed_dict.__annotations__.items()]


def arguments(function):
    for each in list(signature(function).parameters.values())[1:]:
        name = "[name: string]" if each.kind is each.VAR_KEYWORD else each.name + "?" * (each.default is not each.empty)
        yield f"; {name}: {typescript(each.annotation)}"


def declarations():
    actions = "\n".join(f'  | {{ do: "{name}"{"".join(arguments(ACTIONS[name]))} }}' for name in sorted(ACTIONS))
    parts = "\n".join(f"  {member};" for member in members(Parts))
    return f"""\
// Written by `python tests/session/test_messages.py` from session/messages.py and the actions' signatures.

type Cue = {typescript(Cue)};
type PageRequest = {typescript(Request)};
type Action = {{ cue?: Cue | null; gesture?: string | null }} & (
{actions}
);

/** The latest of every part. A message holds only those that have changed. */
interface Parts {{
  [region: `html:${{string}}`]: string;
  [slot: `chart:${{string}}`]: Chart | null;
  [slot: `background:${{string}}`]: Background | null;
{parts}
}}
"""


def answers(*requests):
    async def talk():
        sent = []
        dispatcher = Dispatcher(Session(), sent.append)
        sent.append(dispatcher.opening())
        for request in requests:
            dispatcher.answer(request)
            while sent[-1]["progress"] is not None or sent[-1]["waiting"] or len(asyncio.all_tasks()) > 1:
                await asyncio.sleep(0.001)
        return sent

    return asyncio.run(talk())


def asking(do, **arguments):
    return {"id": 7, "playhead": 0, "actions": [{"do": do, **arguments}]}


def test_the_browsers_types_are_current():
    assert DECLARATIONS.read_text(encoding="utf-8") == declarations()


def test_what_is_sent_has_the_declared_types():
    links = "?relief=true&view=step", "?surface=line-fit&standardize=true", "?lesson=saddle", "?data=u,v~1,2~2,5~4,7"
    sent = answers(*(asking("open_link", link=link) for link in links), asking("export", kind="csv"))
    assert all(conforms(parts, Parts) for parts in sent)
    names = {name for parts in sent for name in parts if ":" not in name}
    assert {"reliefMesh", "download"} <= names <= Parts.__annotations__.keys()


@pytest.mark.parametrize(
    "request_",
    [
        None,
        "{not json",
        {"id": 7},
        {"id": 7, "playhead": "far", "actions": []},
        {"id": 7, "playhead": 0, "actions": ["undo"]},
        {"id": 7, "playhead": 0, "actions": [{}]},
        asking("dance"),
        asking("look", cue="soon"),
        asking("undo", twice=True),
        asking("undo", session=1),
        asking("slide", name="eta"),
        asking("slide", name="eta", position="left"),
        asking("change", values=["eta", 1]),
    ],
    ids=str,
)
def test_a_malformed_request_gets_a_message_and_the_page_goes_on(request_, caplog):
    sent = answers(request_, asking("change", values={"eta": 1}) | {"id": 8})
    assert any("cannot read" in parts.get("html:problems", "") for parts in sent)
    assert [parts["answers"] for parts in sent if "answers" in parts] == ([7, 8] if type(request_) is dict else [8])
    assert [parts["run"] for parts in sent if "run" in parts][-1].steps == 1
    assert not caplog.records


TOUR = """
import asyncio, sys
from descentlab.pictures.charts.packing import pack
from descentlab.session.dispatcher import Dispatcher
from descentlab.session.session import Session

async def tour():
    shown = {}
    dispatcher = Dispatcher(Session(), lambda parts: (pack(parts), shown.update(parts)))
    shown.update(dispatcher.opening())
    views = "loss", "step", "maps", "noise", "scaling", "holds", "table"
    changes = [{"start": [1, 1], "relief": True, "seeds": 4, "steps": 20}, *({"view": view} for view in views)]
    for action in [*({"do": "change", "values": each} for each in changes), {"do": "open_lesson", "name": "saddle"}]:
        dispatcher.answer({"id": 1, "playhead": 0, "actions": [action]})
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})
        assert not dispatcher.session.problems
    assert shown["html:lesson"] and shown["html:lessons"]

asyncio.run(tour())
print(*{name.partition(".")[0] for name in sys.modules})
"""


def test_a_session_loads_nothing_of_any_host():
    loaded = subprocess.run([sys.executable, "-c", TOUR], cwd=ROOT / "app", capture_output=True, text=True)
    assert "descentlab" in loaded.stdout.split(), loaded.stderr
    assert not {"panel", "bokeh", "tornado", "matplotlib", "pydantic", "multiprocessing"} & {*loaded.stdout.split()}


if __name__ == "__main__":
    DECLARATIONS.write_text(declarations(), encoding="utf-8")
