"""One spelling for pay that has been through web pages, exports and word processors."""

import html
import re
from unicodedata import normalize

WORD_END = r"(?![^\W\d])"  # unlike \b, a digit may follow: "EUR3100"
CURRENCY_SIGN = "[$£¤¥֏৳฿₠-₿]"

_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|\\[nrt]")
_HALF = re.compile(r"(?<=\d)(?: ?½| 1/2\b)")
_GARBLED = re.compile("â[^ -~]{2}|[ÂÃ][^ -~]")  # UTF-8 that was read as cp1252 before it was saved
_CIRCA = re.compile(r"\bc(?=[$£])")  # in lower case only, as C$ is Canadian
_DASH = re.compile("[‐-―−]")
_LAKHS_A_YEAR = re.compile(r"(?<![a-z])lpa\b")
_MISSING_PER = re.compile(  # "£12.50 hour"
    rf"({CURRENCY_SIGN} ?[\d.,k]+(?:(?: ?- ?| to )[\d.,k]+)?) ?"
    r"(?=(?:hour|hr|h|uur|day|week|month|maand|year|yr|jaar|annum)\b(?! week| contract| shift))"
)


def tidy(text: str) -> str:
    """Lower-case text without its markup, escapes, garbled characters or typographer's marks."""
    text = html.unescape(html.unescape(text))  # feeds often escape twice
    text = _MARKUP.sub(" ", text)
    text = _HALF.sub(".5", text)
    if not text.isascii():
        text = _GARBLED.sub(_ungarbled, text)
        text = text.replace("‚¬", "€").replace("’", "'").replace("Â", "")
        text = normalize("NFKC", text).replace("⁄", "/")
    text = _CIRCA.sub("", text.replace("\\", ""))
    text = " ".join(text.lower().replace("_", " ").split())
    text = _DASH.sub("-", text)
    text = _LAKHS_A_YEAR.sub("lakh pa", text)
    return _MISSING_PER.sub(r"\1 per ", text)


def _ungarbled(found: re.Match[str]) -> str:
    return found[0].encode("cp1252", "ignore").decode("utf-8", "replace")
