"""The manual against the product. Run this file to write docs/settings.md again."""

import re
from pathlib import Path

import pytest

import descentlab
from descentlab.experiment.settings.declarations import OF_SURFACE, PER_RUN, READING, SHARED
from descentlab.experiment.settings.viewing import VIEWING

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
INTRODUCTION = """\
# Settings

<!-- Written by `python tests/test_docs.py` from the settings' declarations. -->

A setting has one name in a link (`?eta=0.05`), on the command line (`--eta 0.05`), in Python and in lesson files. One
that is left out takes the value that the surface suggests for the method, and failing that the default below. Names
are read in any letter case. A number may be written `0,05`, `1/3` or `10^-6`.

Each run after the first is one `vs`, holding a method and any of a run's settings: `vs=momentum,eta=0.05,beta=0.75`.
It may have its own `start` too. A `label` that holds `=` or `:` stands there in double quotes.

A link that the page writes starts with `v=2` and states every setting that decides its runs, so no later default can
change them; `schedule`, `warmup` and `clip` are off unless stated. In a link `+` means plus, unless the same value
also holds `%2B`.
"""
GROUPS = {
    "The surface": OF_SURFACE,
    "How a table's file is read": READING,
    "For all runs": {name: setting for name, setting in SHARED.items() if name not in OF_SURFACE},
    "For each run": PER_RUN,
    "How it is looked at": VIEWING,
}


def settings_page():
    lines = [INTRODUCTION]
    for title, settings in GROUPS.items():
        lines += [f"## {title}\n", "| name | meaning | takes | default |", "|---|---|---|---|"]
        for name, setting in settings.items():
            if name in ("start", "window", "home", "eta"):
                default = "from the surface"
            else:
                default = setting.default if type(setting.default) is str else setting.write(setting.default)
                default = default and f"`{default}`"
            lines.append(f"| `{name}` | {setting.doc} | {setting.accepts} | {default} |")
        lines.append("")
    return "\n".join(lines)


def test_the_settings_page_is_current():
    assert (ROOT / "docs" / "settings.md").read_text(encoding="utf-8") == settings_page()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_things_to_show_are_as_described():
    links = re.findall(r"\| `(\?[^`]+)` \|", (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8"))
    hops, _, bowl, ellipse, saddle, newton, _, noisy, penguins = map(descentlab.compare, links)
    assert (bowl[0].steps, bowl[1].outcome, bowl[2].outcome) == (1, "minimum", "diverged")
    assert hops[1].loss[-1] < 0.01 < 10 < hops[0].loss[-1] < 100 < hops[2].loss[-1]
    assert ellipse[2].steps < ellipse[0].steps < ellipse[1].steps
    assert (saddle[0].outcome, newton[0].outcome, penguins[0].outcome) == ("saddle", "maximum", "unfinished")
    assert [run.outcome for run in noisy] == ["noise-floor"] * 2


if __name__ == "__main__":
    (ROOT / "docs" / "settings.md").write_text(settings_page(), encoding="utf-8")
