"""A few lines of Python that make the same numbers."""

import dis
import inspect
import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from descentlab.experiment.settings.declarations import PER_RUN, SETTINGS
from descentlab.experiment.settings.parameter_types import Coordinates, Real, Switch
from descentlab.experiment.settings.slices import Starts
from descentlab.experiment.storage.saved import write_saved
from descentlab.mathematics.losses.own_function import OwnFunction
from descentlab.mathematics.methods.method import Method
from descentlab.pictures.exports.subject import Subject
from descentlab.problems import BadInput

_TOLERANT_OUTPUT = """if hasattr(sys.stdout, "reconfigure"):  # so that a stream with no η, as on Windows, spells it out
    sys.stdout.reconfigure(errors="backslashreplace")
"""
_REPORT = """print(run.verdict)
print("ends at", run.path[-1], "where f =", run.loss[-1])
"""


def snippet(subject: Subject) -> bytes:
    """Whatever a user wrote goes in through `repr`, so it stays a string."""
    experiment = subject.experiment
    stated = write_saved(experiment)["experiment"]
    runs = [{name: text for name, text in stated.items() if name in PER_RUN}, *stated.pop("vs", [])]
    shared = [f"{name}={_literal(name, text)}" for name, text in stated.items() if name not in PER_RUN]
    methods: list[Method] = [run.method for run in experiment.runs]
    own = [_keywords(run, method) for run, method in zip(runs, methods, strict=True)]

    authored = [method for method in dict.fromkeys(methods) if method.is_own]
    if len({method.name for method in authored}) < len(authored):
        raise BadInput("method", "Two different rules have one name, so code cannot tell them apart. Rename one.")
    rules = [_text_of("method", method.rule, method.name) for method in authored]
    modules = {"import numpy as np"} if rules else set()
    if isinstance(loss := experiment.objective.function, OwnFunction):
        functions = {"function": loss.function, "gradient": loss.gradient}
        if _name(loss.function) == _name(loss.gradient):
            raise BadInput("function", "It has the same name as the gradient, so code cannot tell them apart.")
        modules |= {line for each in functions.items() for line in _imports_of(*each)}
        rules += [_text_of(setting, each, _name(each)) for setting, each in functions.items()]
        shared[0] = ", ".join(f"{setting}={_name(each)}" for setting, each in functions.items())  # for `surface`
    imports = "import sys\n\n" + "".join(f"{line}\n" for line in sorted(modules)) + "import descentlab\n"
    head = "\n\n".join([imports, *rules]) + "\n" * (1 + bool(rules))
    report = _REPORT + "print(run.fit)\n" * (experiment.loaded.sample is not None)
    if len(runs) == 1:
        body = _call("run = descentlab.run", [*own[0], *shared]) + _TOLERANT_OUTPUT + report
    else:
        body = _call("runs = descentlab.compare", [*(f"dict({', '.join(each)})" for each in own), *shared])
        body += _TOLERANT_OUTPUT + "for run in runs:\n" + textwrap.indent(report, "    ")
    return (head + body).encode()


def _call(function: str, arguments: list[str]) -> str:
    return f"{function}(\n" + "".join(f"    {argument},\n" for argument in arguments) + ")\n"


def _keywords(run: Mapping[str, str], method: Method) -> list[str]:
    literals = {name: _literal(name, text) for name, text in run.items()}
    return [f"{name}={value}" for name, value in (literals | _own_name(method)).items()]


def _own_name(method: Method) -> dict[str, str]:
    return {"method": method.rule.__name__} if method.is_own else {}


def _literal(name: str, text: Any) -> str:
    setting = SETTINGS[name]
    if isinstance(setting, Switch):
        return repr(setting.read(text))
    if isinstance(setting, Coordinates) and not isinstance(setting, Starts) and not text.startswith("~"):
        return f"({text.replace(',', ', ')})"
    if isinstance(setting, Real):
        with suppress(ValueError):  # an expression, such as 1/L
            float(text)
            return str(text)
    return repr(text)


def _text_of(setting: str, function: Callable[..., Any], name: str) -> str:
    try:
        return textwrap.dedent(inspect.getsource(function))
    except (OSError, TypeError):
        raise BadInput(setting, f"The text of {name} cannot be found. Define it in a file or a notebook.") from None


def _name(function: Callable[..., Any]) -> str:
    if not (inspect.isfunction(function) and function.__name__.isidentifier()):
        raise BadInput("function", "A .py export holds only functions that are written with def. Use def for both.")
    return function.__name__


def _imports_of(setting: str, function: Any) -> Iterator[str]:
    """Its text must stand alone but for modules, or the file would not run."""
    codes = [function.__code__]
    for code in codes:  # a comprehension or an inner function has its own
        codes += [each for each in code.co_consts if inspect.iscode(each)]
    names = [each.argval for code in codes for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL"]
    outside = {name: function.__globals__[name] for name in names if name in function.__globals__}
    defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    outside |= {"a default value": None} if any(not isinstance(each, int | float) for each in defaults) else {}
    for name, value in (outside | dict(inspect.getclosurevars(function).nonlocals)).items():
        if not inspect.ismodule(value):
            mend = "Move it inside the function, or export another kind of file."
            raise BadInput(
                setting, f"{_name(function)} uses {name} from outside, which a .py export would lack. {mend}"
            )
        yield f"import {value.__name__}" + f" as {name}" * (name != value.__name__)
