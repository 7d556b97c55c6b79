"""Where a file will fall short of what was asked for."""

from descentlab.pictures.export_limits import MOST_STEPS_WORKED
from descentlab.pictures.exports.subject import Subject
from descentlab.problems import quoted


def caveats(subject: Subject, kind: str) -> list[str]:
    said = []
    if kind in ("png", "pdf", "gif"):  # the others leave the fonts to the program that shows them
        from descentlab.pictures.exports.fonts import fonts_for  # which loads matplotlib

        if lacking := fonts_for(subject.captions.own_words).lacking:
            mend = "Export SVG or HTML, or install a font that has them where Descent Lab runs."
            said.append(f"No installed font has {quoted(lacking)}, so those characters are drawn as boxes. {mend}")
    if kind == "html" and subject.viewing.view == "step" and subject.last_step > MOST_STEPS_WORKED:
        said.append(f"A replay works out One step up to step {MOST_STEPS_WORKED}. Later steps show only the path.")
    if subject.layout.rows and kind not in ("csv", "json", "py") and not subject.stated_with_rows:
        said.append("The table is too large for a link, so its rows are left out. A .json export holds them.")
    return said
