"""Taking an experiment away: figures, an animation, a replay, the numbers, and code that makes them again."""

from descentlab.pictures.exports.caveats import caveats
from descentlab.pictures.exports.files import destination, files_among, kind_of, save
from descentlab.pictures.exports.formats import KINDS
from descentlab.pictures.exports.looks import LOOKS, read_looks
from descentlab.pictures.exports.subject import Subject

__all__ = ["KINDS", "LOOKS", "Subject", "caveats", "destination", "files_among", "kind_of", "read_looks", "save"]
