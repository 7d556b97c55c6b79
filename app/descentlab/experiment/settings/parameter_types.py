"""The kinds of setting. Each reads a value as people give it, and writes it so that it reads back the same."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sized
from functools import lru_cache
from numbers import Real as AnyNumber
from typing import TYPE_CHECKING, Any

import numpy as np
import param

from descentlab.experiment.settings.packed_points import MOST_SPELLED_OUT, TOO_LONG, packed, unpacked
from descentlab.mathematics.formula import evaluate, in_step, names_used, uses_step
from descentlab.mathematics.losses.window import Window
from descentlab.numerals import numeral
from descentlab.problems import BadInput, quoted, suggestion

Ends = tuple[float, float]
CONSTANTS = ("L", "mu", "kappa")
MOST_VARIABLES = 100_000
LONGEST_LABEL = 40
_OFF = ("off", "none", "false", "")


class Setting(param.Parameter):  # type: ignore[type-arg]
    """A setting's one declaration: its default, limits, label and help (`doc`), and its text form.

    Whatever is assigned to it goes through `read`, so a bad value raises `BadInput` and changes nothing.
    """

    name: str

    def __init__(self, default: Any, label: str, doc: str, **slots: Any) -> None:
        super().__init__(default=default, label=label, doc=doc, per_instance=False, allow_refs=False, **slots)

    def __set__(self, holder: Any, given: Any) -> None:
        super().__set__(holder, given if self.needs_no_reading(given) else self.read(given))

    def needs_no_reading(self, value: Any) -> bool:
        """Whether it is one of the program's own values, which people need not be able to type."""
        return value is self.default

    def _validate(self, value: Any) -> None:
        """param's hook for its own checks, which `read` has already made in plainer words."""

    def read(self, given: Any) -> Any:
        return str(given).strip()

    def write(self, value: Any) -> str:
        return str(value)

    @property
    def accepts(self) -> str:
        """What may be given, for help texts."""
        return "text"

    @property
    def symbol(self) -> str | None:
        """The letter that its label ends in, as “Learning rate η” does."""
        last = str(self.label).rpartition(" ")[2]
        return last if len(last) <= 2 else None

    def refuse(self, reason: str) -> BadInput:
        return BadInput(self.name, reason)


class Real(Setting, param.Number):  # type: ignore[type-arg]
    """`bounds` are what is accepted, and `softbounds` the ends of its slider."""

    __slots__ = ("logarithmic",)
    bounds: Ends
    softbounds: Ends | None
    if not TYPE_CHECKING:
        __get__ = param.Parameter.__get__  # a Number's own is slower, as it looks for a generator of values

    def __init__(
        self, default: Any, label: str, doc: str, bounds: Ends, softbounds: Any = None, logarithmic: bool = False
    ) -> None:
        self.logarithmic = logarithmic
        super().__init__(default, label, doc, bounds=bounds, softbounds=softbounds)

    def read(self, given: Any) -> Any:
        if self.default is None and (given is False or str(given).strip().lower() in _OFF):
            return None
        return self.check(read_number(given, self.name), given)

    def check(self, value: float, given: Any) -> float:
        low, high = self.bounds
        if value <= 0 < low < 1e-6:
            raise self.refuse(f"{quoted(given)} is out of range. Use a number above 0.")
        if not low <= value <= high:
            raise self.refuse(f"{quoted(given)} is out of range. Use {self.accepts}.")
        return value

    def write(self, value: Any) -> str:
        return "off" if value is None else value if isinstance(value, str) else write_number(value)

    @property
    def accepts(self) -> str:
        return "a number from {} to {}".format(*(numeral(bound, 7) for bound in self.bounds))


class Whole(Real, param.Integer):  # type: ignore[type-arg]
    def read(self, given: Any) -> int:
        text = re.sub(r"(?<=\d)[,\s'](?=\d{3}\b)", "", given) if isinstance(given, str) else given
        if isinstance(text, str) and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text.strip()):
            raise self.refuse(f"{quoted(given)} could be a fraction or thousands. Write it without the point.")
        value = read_number(text, self.name)
        if value != int(value):
            raise self.refuse(f"{quoted(given)} is not a whole number. Use {self.accepts}.")
        return int(self.check(value, given))

    @property
    def accepts(self) -> str:
        return "a whole number from {:,} to {:,}".format(*self.bounds)


class Expression(Real):
    """A number, or an expression in L, mu and kappa that stays one, so that it follows the surface."""

    letters: tuple[str, ...] = CONSTANTS

    def read(self, given: Any) -> Any:
        if isinstance(given, str) and _plain_number(given) is None and names_used(given, self.letters, self.name):
            return given.strip()
        return super().read(given)

    def value_of(self, value: float | str, constants: Mapping[str, float]) -> float:
        if not isinstance(value, str):
            return value
        if unknown := sorted(names_used(value, self.letters, self.name) - set(constants)):
            raise self.refuse(
                f"{quoted(value)} needs {unknown[0]}, which is not known for this surface. Give a number."
            )
        number = evaluate(value, constants, self.name)
        return self.check(number, f"{value} = {numeral(number)}")


class StepSize(Expression):
    """Its expression may also use the step k."""

    letters = (*CONSTANTS, "k")

    def value_of(self, value: float | str, constants: Mapping[str, float]) -> float:
        """At the first step."""
        if not (isinstance(value, str) and uses_step(value, CONSTANTS, self.name)):
            return super().value_of(value, constants)
        if names_used(value, self.letters, self.name) - {"k", *constants}:
            return super().value_of(value, {**constants, "k": 0})  # which names what is not known
        return _first_step_size(self, value, tuple(constants.items()))


@lru_cache(maxsize=64)
def _first_step_size(setting: StepSize, text: str, constants: tuple[tuple[str, float], ...]) -> float:
    """Later ones may fall to 0, but must not turn negative or lose their value, however long the run."""
    steps = np.append(np.arange(1e4), np.geomspace(1e4, 1e6, 500).round())
    etas = in_step(text, dict(constants), setting.name).over(steps)
    if (bad := ~((etas >= 0) & (etas < np.inf))).any():
        k = int(steps[bad.argmax()])
        later = "Put max(0, …) round it, or use another formula." if etas[bad.argmax()] < 0 else "Use another formula."
        mend = "Steps count from k = 0, so try k + 1." if k == 0 else later
        raise setting.refuse(f"{quoted(text)} is {numeral(etas[bad.argmax()])} at step {k:,}. {mend}")
    return setting.check(float(etas[0]), f"{text} = {numeral(etas[0])} at step 0")


class Choice(Setting, param.Selector):  # type: ignore[type-arg]
    """`options` is asked each time, since a teacher's folder adds surfaces."""

    __slots__ = ("options",)

    def __init__(self, default: str, label: str, doc: str, options: Callable[[], Collection[str]]) -> None:
        self.options = options
        super().__init__(default, label, doc)

    def get_range(self) -> dict[str, Any]:
        """What Panel's widgets offer."""
        return {name: self.read(name) for name in self.options()}

    def read(self, given: Any) -> Any:
        name = re.sub(r"[\s_]+", "-", str(given).strip().lower())
        if name not in self.options():
            raise self.refuse(f"There is none called {quoted(given)}. {suggestion(name, self.options())}")
        return name

    @property
    def accepts(self) -> str:
        return ", ".join(self.options())


class Switch(Setting, param.Boolean):  # type: ignore[type-arg]
    accepts = "true or false"

    def read(self, given: Any) -> bool:
        text = str(given).strip().lower()
        if text not in ("true", "false", "yes", "no", "on", "off", "1", "0"):
            raise self.refuse(f"{quoted(given)} is neither true nor false.")
        return text in ("true", "yes", "on", "1")

    def write(self, value: Any) -> str:
        return str(value).lower()


class Coordinates(Setting):
    sizes: Collection[int] = range(1, MOST_VARIABLES + 1)
    accepts = "a number for each variable, written x,y"
    farthest = 1e60

    def read(self, given: Any) -> tuple[float, ...]:
        is_one_value = isinstance(given, str) or getattr(given, "ndim", None) == 0
        if getattr(given, "ndim", 0) > 1:
            raise self.refuse(f"It has the shape {given.shape}, and must be flat. Use ravel().")
        if not is_one_value and isinstance(given, Sized) and len(given) > MOST_VARIABLES:
            raise self.refuse(f"It has {len(given):,} numbers, and a loss may have {MOST_VARIABLES:,} variables.")
        if isinstance(given, list) and len(given) == 1 and re.fullmatch(r"[^,;]*,\d*", str(given[0])):
            given = [str(given[0]).replace(",", ".")]  # a decimal comma, in the page's only box
        if isinstance(given, list) and given and re.fullmatch(r"\s*[(\[].*[,;].*|.*[,;] .*", str(given[0])):
            given = given[0]  # the whole point, pasted into the first of the page's boxes
        if isinstance(given, str) and given.startswith("~") and not (given := unpacked(given.strip())):
            raise self.refuse("It is cut short or damaged. Copy the link again from the page.")
        if isinstance(given, str) and given == TOO_LONG:
            raise self.refuse("It had too many numbers for the link. Ask for the .json export, which holds them.")
        if isinstance(given, str):
            text = re.sub(r"^[(\[](.*)[)\]]$", r"\1", given.strip())
            pieces: list[Any] = text.split(next((mark for mark in (";", ", ", ",") if mark in text), None))
            if len(pieces) not in self.sizes:
                pieces = text.split(",")
        else:
            pieces = list(given) if isinstance(given, Collection) else [given]
        if len(pieces) not in self.sizes:
            raise self.refuse(f"{quoted(given)} is not {self.accepts}.")
        for piece in pieces if len(pieces) > MOST_SPELLED_OUT else ():  # so much arithmetic would take long to read
            if isinstance(piece, str) and _plain_number(piece) is None:
                raise self.refuse(f"{quoted(piece)} is not a plain number, such as 0.5.")
        values = tuple(read_number(piece, self.name) for piece in pieces)
        if max(map(abs, values)) > self.farthest:
            raise self.refuse(f"{quoted(given)} is too far out. Stay within ±{numeral(self.farthest)}.")
        return values

    def write(self, value: Any) -> str:
        return packed(value) or ",".join(map(write_number, value))


class Rectangle(Coordinates):
    sizes = (4,)
    accepts = "4 numbers, written left,right,bottom,top"

    def needs_no_reading(self, value: Any) -> bool:
        return value is None or isinstance(value, Window)

    def read(self, given: Any) -> Window:
        window = Window(*super().read(given))
        for low, high in (window[:2], window[2:]):
            if not high - low > 1e-9 * max(abs(low), abs(high), 1e-60):
                raise self.refuse(f"{quoted(given)} is empty or too small. Put left below right and bottom below top.")
        return window


def read_number(given: Any, setting: str) -> float:
    """A finite number, from a number, its text, or arithmetic such as `1/3` and `10^-6`."""
    if isinstance(given, np.ndarray) and not given.ndim:  # as np.where and squeeze give
        given = given[()]
    if isinstance(given, np.floating):
        given = float(given)  # a float32 would overflow in the comparison below
    if isinstance(given, AnyNumber) and not isinstance(given, bool):
        value = float(given) if abs(given) < 1e308 else math.nan  # type: ignore[operator]
    elif not isinstance(given, str) or not given.strip():
        value = math.nan
    elif re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", given.strip()):
        raise BadInput(setting, f"{quoted(given)} could be a decimal or thousands. Use a point, or no separator.")
    elif (plain := _plain_number(given)) is not None:
        value = plain
    elif re.fullmatch(r"[^\W\d]{3,}", given.strip()):
        value = math.nan
    else:
        value = evaluate(given, {}, setting)
    if not math.isfinite(value):
        raise BadInput(setting, f"{quoted(given)} is not a finite number. Write one such as 0.5.")
    return value + 0.0


def _plain_number(text: str) -> float | None:
    try:
        return float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        return None


def write_number(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return re.sub(r"\.0$|(?<=e)\+0?|(?<=e-)0", "", repr(float(value)))


class Widths(Setting):
    accepts = "one or two layer widths, such as 16 or 8,8"

    def read(self, given: Any) -> str:
        text = ",".join(map(str, given)) if isinstance(given, list | tuple) else str(given).strip().strip("()[],")
        widths = re.split(r"\s*[,;x×+\s]\s*", text)
        if len(widths) > 2 or not all(re.fullmatch(r"[1-9][0-9]{0,5}", width) for width in widths):
            raise self.refuse(f"{quoted(given)} is not {self.accepts}.")
        return ",".join(widths)


class Share(Real):
    def read(self, given: Any) -> Any:
        is_percent = isinstance(given, str) and given.strip().endswith("%")
        return (
            self.check(read_number(given.strip()[:-1], self.name) / 100, given) if is_percent else super().read(given)
        )


class Label(Setting):
    longest = LONGEST_LABEL

    @property
    def accepts(self) -> str:
        return f"text of up to {self.longest} characters"

    def read(self, given: Any) -> str:
        if not isinstance(given, str | int | float):
            raise self.refuse(f"{quoted(given)} is not text.")
        text = " ".join(str(given).split())
        if len(text) > self.longest:
            raise self.refuse(f"It has {len(text):,} characters, and {self.longest} fit. Shorten it.")
        if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
            raise self.refuse("It holds a character that cannot be shown. Type it again.")
        return text
