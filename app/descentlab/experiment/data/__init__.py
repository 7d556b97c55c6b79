"""Data to fit: a `Table` read from wherever it comes, and the `Sample` of the columns that a fit uses."""

from descentlab.experiment.data.built_in import DEFAULT_SETS, built_in, built_in_names
from descentlab.experiment.data.classes import ManyClasses
from descentlab.experiment.data.links import LEFT_BEHIND, from_link, is_carried, with_rows_in_link, without_reading
from descentlab.experiment.data.objects import check_unstated, in_order, read
from descentlab.experiment.data.reading import Doubt, Reading
from descentlab.experiment.data.report import Report
from descentlab.experiment.data.sample import MOST_ROWS_TO_FIT, Kind, Sample, choose
from descentlab.experiment.data.table import MOST_BYTES, Table
from descentlab.experiment.data.text import TOO_MANY_BYTES, check_length
from descentlab.experiment.data.upload import Upload, as_upload, reread

__all__ = [
    "DEFAULT_SETS",
    "LEFT_BEHIND",
    "MOST_BYTES",
    "MOST_ROWS_TO_FIT",
    "TOO_MANY_BYTES",
    "Doubt",
    "Kind",
    "ManyClasses",
    "Reading",
    "Report",
    "Sample",
    "Table",
    "Upload",
    "as_upload",
    "built_in",
    "built_in_names",
    "check_length",
    "check_unstated",
    "choose",
    "from_link",
    "in_order",
    "is_carried",
    "read",
    "reread",
    "with_rows_in_link",
    "without_reading",
]
