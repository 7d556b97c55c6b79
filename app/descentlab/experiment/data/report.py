"""What was read from a table, in words that the page, the command line and Python all show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from descentlab.experiment.data.columns import Content, content_of, counts_rows, may_be_filtered_index
from descentlab.experiment.data.reading import named_lines
from descentlab.experiment.data.table import Table
from descentlab.numerals import counted, in_a_sentence
from descentlab.problems import quoted

FIRST_ROWS = 3
_MOST_NAMED = 8
_PLAIN = (Content.TEXT, Content.NOTHING)


@dataclass(frozen=True, repr=False)
class Report:
    summary: str
    first_rows: tuple[tuple[str, ...], ...]  # under their headings: the line, the features and the target
    remarks: tuple[str, ...]  # what else was passed over
    warnings: tuple[str, ...]  # what may change the fit, and so is shown unasked

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.first_rows, strict=True)]
        rows = ("  " + "  ".join(map(str.rjust, row, widths)) for row in self.first_rows)
        return "\n".join([self.summary, *rows, *self.warnings, *self.remarks])


def report(
    table: Table, used: Sequence[int], first: Mapping[int, Sequence[str]], lacking: Sequence[int], is_default: bool
) -> Report:
    """`first` holds the first rows that are fitted, as understood, and `lacking` the rows with a value missing."""
    *features, target = names = [table.names[column] for column in used]
    noun = "line" if table.lines else "row"
    number = table.lines or range(1, table.rows + 1)
    rows_read = counted(table.rows - len(lacking), "row")
    summary = f"Read {rows_read}, to predict {quoted(target)} from {listed(features, 'and')}."
    if table.lines:
        summary += f" The names are on line {table.header_line}." if table.header_line else " No line holds names."

    warnings, remarks = [], []
    if lacking:
        where = named_lines((number[row] for row in lacking), noun)
        warnings.append(f"{rows_left_out(len(lacking), table.rows, names)}: {where}.")
    if table.note_lines:
        warnings.append(f"Passed over {named_lines(table.note_lines)}, as titles, units or notes.")
    if table.skipped:
        remarks.append(f"Left out {named_lines(table.skipped)}, as asked.")

    unused = [column for column in range(len(table.names)) if column not in used]
    passed = {column: content_of(table, column) for column in unused if is_default and column < max(used)}
    passed = {column: content for column, content in passed.items() if content not in _PLAIN}
    if passed:
        held = [f"{quoted(table.names[column])} ({content})" for column, content in passed.items()]
        warnings.append(f"Passed over the column{'s' * (len(held) > 1)} {in_a_sentence(held, most=_MOST_NAMED)}.")
    if others := [quoted(table.names[column]) for column in unused if column not in passed]:
        remarks.append(f"Not used: {in_a_sentence(others, most=_MOST_NAMED)}.")
    has_alternative = is_default and any(content_of(table, column) is Content.NUMBERS for column in unused)
    if has_alternative and (counts_rows(table.columns[used[0]]) or may_be_filtered_index(table, used[0])):
        warnings.append(f"{quoted(features[0])} may only number the rows. If so, choose other columns.")

    rows = ((noun, *names), *((str(number[row]), *values) for row, values in first.items()))
    return Report(summary, rows, tuple(remarks), tuple(warnings))


def rows_left_out(count: int, total: int, names: Sequence[str]) -> str:
    were = "was" if count == 1 else "were"
    return f"{count:,} of {total:,} rows {were} left out for lack of {listed(names, 'or')}"


def listed(names: Sequence[str], joint: str) -> str:
    """Such as “a”, “b” and “c”."""
    return in_a_sentence(map(quoted, names), joint, _MOST_NAMED)
