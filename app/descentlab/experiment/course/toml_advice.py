"""What to do about a TOML error, from the parser's words and the line that it stopped on."""

import re

_STRAIGHT_QUOTES = 'Put straight quotes around text, as in title = "Week 3".'
_ONE_LINE = "A table in { } takes one line, with commas between its keys but none after the last."
_KEY_AND_VALUE = "Each line is key = value, a [heading] or a # comment. Keys have plain letters and no spaces."
_VALUE = r"^[^\"'#]*=\s*"  # the line up to a value, with no text in quotes before it

# The parser's words, what the line holds, and the advice. The first row that fits is taken.
_ADVICE = (
    ("Cannot declare", r"\[\s*step\s*\]", "Head each step [[step]], with two brackets."),
    ("Cannot declare", r"\[\s*settings", "A step's own settings are headed [step.settings]."),
    ("Cannot|Duplicate", "", "This is given twice. Remove one, or add the heading that is missing between them."),
    ("Unescaped|hex value|Escaped", "", "Inside double quotes, write each backslash twice, or use 'single quotes'."),
    (
        "Illegal character '.[nr]|Found invalid character '.[nr]",
        "",
        'Close the quotes, or use three (""") for several lines.',
    ),
    ("Unterminated|Expected \"'", "", "Some text in quotes is never closed. Add the closing quotes."),
    ("Illegal character|Found invalid", "", "There is an invisible character here. Type the line again."),
    ("declaration", "", "A heading is one word in matching brackets, as in [settings] or [[step]]."),
    ("", r"[=\[,]\s*[“”‘’„«]", f"A word processor has curled the quotes. {_STRAIGHT_QUOTES}"),
    ("Invalid value", r"=\s*(?i:true|false|yes|no)\s*(?:[,}#]|$)", "Write true or false, in small letters."),
    ("Invalid value", r"=\s*(?:[,}#]|$)", "The value is missing. Write it after the =, on the same line."),
    ("Invalid value", r"[=\[,]\s*[−–][0-9.]", "Write a minus as the keyboard's hyphen, as in -2."),
    ("Invalid value", r"[=\[,]\s*-?\.[0-9]", "A number needs a digit on both sides of its point, as in 0.5."),
    (
        "Expected newline|Unclosed",
        r"[=\[,]\s*-?[0-9]+\.(?![0-9])",
        "A number needs a digit on both sides of its point, as in 2.0.",
    ),
    (
        "Expected newline",
        _VALUE + r"-?[0-9]+,[0-9]+\s*$",
        "Write a decimal with a point, as in 0.5, and a list in brackets, as in [0, 5].",
    ),
    (
        "Expected newline|Invalid value",
        _VALUE + r"\(?-?[0-9.]+,\s*-?[0-9.]",
        "A list goes in square brackets, as in [-2, 1.5].",
    ),
    (
        "Expected newline",
        r"[\"'0-9e\]}]\s*[,;]\s*(?:\w+\s*=.*)?$",
        "Give each key a line of its own, with no comma or semicolon after it.",
    ),
    (
        "Expected newline",
        r"=\s*[\"']",
        'A quote inside this text ends it early. Put three quotes (""") around the text.',
    ),
    (
        "Expected newline|Unclosed",
        r"=\s*-?[0-9.]+(?!\s+\w+\s*=)\s*[-+*/^(A-Za-z]",
        'An expression is text. Put it in quotes, as in "1/L".',
    ),
    ("Unclosed array", "", "A list needs commas between its entries, and ] at its end."),
    ("Unclosed inline|key part", r"\{", _ONE_LINE),
    ("Invalid value|Expected newline|Invalid date", r"=.*[^,\[\s]\s*$", _STRAIGHT_QUOTES),
    ("Invalid value", "", "A list needs commas between its entries, quotes around text, and ] at its end."),
)


def advice(cause: str, line: str) -> str:
    fitting = (mend for words, holds, mend in _ADVICE if re.search(words, cause) and re.search(holds, line[:1000]))
    return next(fitting, _KEY_AND_VALUE)
