"""A few lines of Python that make the same numbers."""

import inspect
import textwrap
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from descentlab.experiment.settings.declarations import PER_RUN, SETTINGS
from descentlab.experiment.settings.parameter_types import Coordinates, Real, Switch
from descentlab.experiment.storage.saved import write_saved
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
    rules = [_source(method) for method in authored]
    imports = "import sys\n\n" + "import numpy as np\n" * bool(rules) + "import descentlab\n"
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
    if isinstance(setting, Coordinates):
        return f"({text.replace(',', ', ')})"
    if isinstance(setting, Real):
        with suppress(ValueError):  # an expression, such as 1/L
            float(text)
            return str(text)
    return repr(text)


def _source(method: Method) -> str:
    try:
        return textwrap.dedent(inspect.getsource(method.rule))
    except (OSError, TypeError):
        raise BadInput(
            "method", f"The text of {method.name} cannot be found. Define it in a file or a notebook."
        ) from None
