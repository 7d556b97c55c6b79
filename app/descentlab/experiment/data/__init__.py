"""Data to fit: a `Table` read from wherever it comes, and the `Sample` of two columns that a fit uses."""

from descentlab.experiment.data.built_in import DEFAULT_SETS, built_in, built_in_names
from descentlab.experiment.data.links import LEFT_BEHIND, LONGEST_LINK_VALUE, from_link, is_carried, to_link
from descentlab.experiment.data.objects import read
from descentlab.experiment.data.sample import MOST_ROWS_TO_FIT, Kind, Sample, choose
from descentlab.experiment.data.table import MOST_BYTES, MOST_COLUMNS, MOST_ROWS, Table
from descentlab.experiment.data.text import TOO_MANY_BYTES, check_length, read_bytes, read_file, read_text
from descentlab.experiment.data.upload import Upload, read_upload, rechoose

__all__ = [
    "DEFAULT_SETS",
    "LEFT_BEHIND",
    "LONGEST_LINK_VALUE",
    "MOST_BYTES",
    "MOST_COLUMNS",
    "MOST_ROWS",
    "MOST_ROWS_TO_FIT",
    "TOO_MANY_BYTES",
    "Kind",
    "Sample",
    "Table",
    "Upload",
    "built_in",
    "built_in_names",
    "check_length",
    "choose",
    "from_link",
    "is_carried",
    "read",
    "read_bytes",
    "read_file",
    "read_text",
    "read_upload",
    "rechoose",
    "to_link",
]
