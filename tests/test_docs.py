"""The manual against the product. Run this file to write docs/settings.md again."""

import re
from pathlib import Path

import pytest

import descentlab
from descentlab.experiment.settings.declarations import OF_SURFACE, PER_RUN, READING, SHARED
from descentlab.experiment.settings.viewing import VIEWING

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
INTRODUCTION = """\
# Settings

<!-- Written by `python tests/test_docs.py` from the settings' declarations. -->

A setting has one name in a link (`?eta=0.05`), on the command line (`--eta 0.05`), in Python and in lesson files. One
that is left out takes the value that the surface suggests for the method, and failing that the default below. Names
are read in any letter case. A number may be written `0,05`, `1/3` or `10^-6`.

Each run after the first is one `vs`, holding a method and any of a run's settings: `vs=momentum,eta=0.05,beta=0.75`.
It may have its own `start` too. Put double quotes around a `label` that holds `=` or `:`.

A link that the page writes starts with `v=2` and states every setting that decides its runs, so no later default can
change them; `schedule`, `warmup` and `clip` are off unless stated. Links that start with `v=1` still open. In a link
`+` means plus, unless the same value also holds `%2B`. A start of more than 20 numbers that you pick on the page is
rounded and packed to fit in the link; any other start that is too long needs a JSON export.
"""
GROUPS = {
    "The surface": OF_SURFACE,
    "How a table's file is read": READING,
    "For all runs": {name: setting for name, setting in SHARED.items() if name not in OF_SURFACE},
    "For each run": PER_RUN,
    "How it is looked at": VIEWING,
}
DEFAULTS = dict.fromkeys(("start", "window", "home", "eta"), "suggested") | {
    "theory": "`true`; on the page `false`, unless the link names a lesson, a theory tab or `v=1`"
}


def settings_page():
    lines = [INTRODUCTION]
    for title, settings in GROUPS.items():
        lines += [f"## {title}\n", "| name | meaning | takes | default |", "|---|---|---|---|"]
        for name, setting in settings.items():
            default = DEFAULTS.get(name)
            if not default:
                default = setting.default if type(setting.default) is str else setting.write(setting.default)
                default = default and f"`{default}`"
            takes = re.sub(r"^a number from ", "", setting.accepts).replace("|", r"`\|`")
            lines.append(f"| `{name}` | {setting.doc} | {takes} | {default} |")
        lines.append("")
    return "\n".join(lines)


def test_the_settings_page_is_current():
    assert (ROOT / "docs" / "settings.md").read_text(encoding="utf-8") == settings_page()


def text_of(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_leads_to_every_page():
    linked = re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert set(linked) == {page.name for page in (ROOT / "docs").glob("*.md")}


def test_every_lesson_is_listed():
    lessons = text_of("learning.md").split("## Lessons")[1].split("\n## ")[0]
    assert set(re.findall(r"`([a-z-]+)`", lessons)) == {path.stem for path in (ROOT / "lessons").glob("*.toml")}


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", text_of("python.md"), re.S)), names)
    assert (names["loss"].promises[0].promised, names["loss"].promises[0].measured) == (1375, 458)


def test_the_things_to_try_are_as_described():
    links = re.findall(r"\| `(\?[^`]+)` \|", text_of("learning.md"))
    hops, bowl, ellipse, saddle, newton, _, noisy, penguins, spirals = map(descentlab.compare, links)
    assert spirals[0].fit.accuracy == 1
    assert (bowl[0].steps, bowl[1].outcome, bowl[2].outcome) == (1, "minimum", "diverged")
    assert hops[1].loss[-1] < 0.01 < 10 < hops[0].loss[-1] < 100 < hops[2].loss[-1]
    assert ellipse[2].steps < ellipse[0].steps < ellipse[1].steps
    assert (saddle[0].outcome, newton[0].outcome, penguins[0].outcome) == ("saddle", "maximum", "unfinished")
    assert [run.outcome for run in noisy] == ["noise-floor"] * 2


if __name__ == "__main__":
    (ROOT / "docs" / "settings.md").write_text(settings_page(), encoding="utf-8")
