"""The place and agency before the first sentence of a news story, as in "OSLO (Wire) -- "."""

import re

_DASH = r"(?:--|[—–_-])"
_NAME = r"[A-ZÀ-Þ][\w.'’-]*"
_PLACE = rf"{_NAME}(?:,? (?:{_NAME}|\d{{1,4}})){{0,5}}"
_CAPITALS = rf"[A-ZÀ-Þ][A-ZÀ-Þ.'’-]{{2,}}(?: [A-ZÀ-Þ.'’-]{{2,}}){{0,3}}(?:, {_PLACE})?"
_AGENCY = r"\([A-Z][A-Za-z]+(?: [A-Z\d]\w*){0,2}\)"
DATELINE = re.compile(
    rf"(?:(?:{_PLACE} ?)?{_AGENCY} ?{_DASH} ?|(?:{_PLACE} )?{_AGENCY}"
    rf"|{_CAPITALS} {_DASH} |{_CAPITALS}(?:--|—))"
    r"(?=[\"“`']{0,2}[A-ZÀ-Þ])"
)
