"""Text about pay as tokens: "from £12 per hour + tips" is FROM, AMOUNT, PERIOD, PLUS, EXTRA."""

import re
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from wagegap.inputs.pay import hours, money
from wagegap.inputs.pay.periods import PER, PERIODS
from wagegap.inputs.pay.spelling import WORD_END


class Kind(StrEnum):
    AMOUNT = auto()  # £30k
    CURRENCY = auto()  # apart from any amount
    PERIOD = auto()  # per hour, p/m
    ADVERB = auto()  # hourly, pa
    OTHER_PERIOD = auto()  # per shift, lump sum
    FROM = auto()
    UP_TO = auto()
    OR_MORE = auto()
    LATER = auto()  # progression to
    PLUS = auto()
    EXTRA = auto()  # what comes on top of pay: bonus, allowance
    WITH_EXTRAS = auto()  # on-target earnings
    ASIDE = auto()  # a bracket, a number that is no pay, or a period that is not the pay's
    DASH = auto()  # or any other mark that may join a range
    SLASH = auto()  # or "a", "each"
    STOP = auto()  # a comma, a full stop
    CLAUSE = auto()  # a word that starts one: or, for, depending
    FILLER = auto()  # a word that changes no amount; these are dropped
    WORD = auto()  # any other
    EDGE = auto()  # what lies beyond the text


class Token(NamedTuple):
    kind: Kind
    text: str


def _any_of(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_GRADE = r"(?:\d\d?(?![.,]?\d)[a-d]?|(?<![a-z])[a-o]\d?\b(?! (?:year|month|week|day)))"
_LENGTH = r"(?:days?|\w*dagen|weeks?|wks?|weken|months?|maanden|years?|jaar|nights|shifts|e maand)"
_EXTRAS = _any_of(
    r"commissi(?:on|e)|provisie|tips|allowances?|weighting|relocation|incentives?|overtime",
    r"\w*toeslag|(?!stage)\w*vergoeding|\w*budget|vakantiegeld|\w*bonus(?:es)?(?! scheme)",
)
_ASIDES = _any_of(
    r"[()\[\]]",
    hours.HOURS.pattern,
    r"paid (?:\S+ly|every \w+)|annual leave|401 ?\(?k\)?|24/7",
    r"(?:band|grade|scale|level|point|step|annex|\w*schaal|trede|fwg|\w*groep|niveau|cao|aged?) ?"
    rf"{_GRADE}(?: ?(?:-|/|to|of|or|en) ?{_GRADE})?",
    r"\d+(?:[.,]\d+)? ?(?:%(?!\d)|fte\b(?<!000 fte))",
    # 25 days' holiday a year, one weekend a month
    rf"(?:\d\d?(?:\+|th)?[ -]?{_LENGTH}|(?:one|two|three|four|five) (?!hundred|thousand)\w+)\b"
    r"(?:(?: [a-z]+){0,2} (?:per|a) (?:week|month|year|annum|maand|jaar))?",
    r"(?<!\d-)\d\d?m\b",  # a contract of 12m
    r"\d\d?[-/]\d\d?[-/]\d{4}\b",  # a date
    r"(?:0[1-9]|\+[1-9])\d*(?:[ ()-]{0,2}\d){8,}",  # a phone number
    r"\d\d?:\d\d|\d\d?(?:\.\d\d)? ?am\b(?:(?: ?- ?| to )[\d.:]+ ?pm)?",  # a time of day
)
_FILLERS = _any_of(
    r"(?:\+|plus|incl?\w*\.?|excl?\w*\.?) ?(?:[\d.]+ ?% )?(?:super\w*|vat|gst|btw)",
    r"pro[ -]?r[ao]t[ao]|(?:full|part)[ -]?time|actual|fte|equivalent",  # terms.py reads these
    r"gross|brutt?o|brut|nett?o?",  # and these
    r"basic|base|(?:start|bruto)?salar(?:y|is)|pay(?:ing|s)?|rates?|wages?|loon|range|package",
    r"depend\w+ (?:up)?on \w+|as per|neg(?:otiable)?|doe|competitive",
    r"circa|ca?|approx\w*|about|around|between|tussen|rising|earn|verdien|starting|estimated",
    r"je|een|het|de|the|is|of|van|op|ligt|bedraagt",
)
_PATTERNS = {  # the first that fits names a token
    Kind.PERIOD: PER + _any_of(*(period.unit for period in PERIODS.values())) + WORD_END,
    Kind.EXTRA: rf"(?:(?:\w+ly|annual|car|welcome|joining|sign\S*) )?{_EXTRAS}\b",
    Kind.WITH_EXTRAS: r"ote\b|on[ -]target earnings",
    Kind.LATER: r"(?:progress(?:ion|ing)|doorgroei\w*|uitloop\w*) (?:up )?(?:to|tot|naar)\b",
    Kind.ADVERB: _any_of(*(period.adverb for period in PERIODS.values())) + WORD_END,
    Kind.OTHER_PERIOD: _any_of(
        rf"(?:for|voor|over) (?:an? |the )?\d+[ -]{_LENGTH}",
        r"per\b|(?:bi|tri|twice)[ -]?\w+ly\b|termly|nightly",
        r"(?:shift|session|night|piece)\w* (?:rate|fee)|lump sum|one[ -](?:off|time)",
    ),
    Kind.ASIDE: _ASIDES,
    Kind.AMOUNT: money.AMOUNT.pattern,
    Kind.CURRENCY: money.CURRENCY,
    Kind.UP_TO: rf"(?:up ?to|to|tot|t/m|bis|max(?:imum|imaal|imal)?|hoogstens){WORD_END}\.?|<",
    Kind.FROM: rf"(?:from|vanaf|v\.a|ab|min(?:imum|imaal)?|at least|start\w* at){WORD_END}\.?|>",
    Kind.FILLER: rf"{_FILLERS}{WORD_END}\.?|[ .](?<!\w\w\.)",
    Kind.PLUS: r"\+|(?:plus|with|met|incl?|inclu\w+|excl?|exclu\w+)\b\.?",
    Kind.OR_MORE: r"(?:or more|of meer|upwards)\b",
    Kind.STOP: r"[,;|.!]",
    Kind.CLAUSE: r"(?:or|for|voor|bij|based|basis|o\.?b\.?v|afhankelijk|depend\w+|subject)\b",
    Kind.SLASH: r"/|(?:an?|each|every|pro|par|por)\b",
    Kind.DASH: r"(?:and|en|à)\b|(?![?\ufffd]\d)[^\w ]",  # "?30,000" has lost its sign
    Kind.WORD: r"[^\W\d]+|.",
}
_TOKEN = re.compile("|".join(f"(?P<{kind.name}>{words})" for kind, words in _PATTERNS.items()))


def tokenise(text: str) -> list[Token]:
    """The tokens of tidy text, less the fillers."""
    tokens = (Token(Kind[str(found.lastgroup)], found[0]) for found in _TOKEN.finditer(text))
    return [token for token in tokens if token.kind is not Kind.FILLER]


@dataclass(frozen=True, slots=True)
class Cursor:
    """A place among tokens, from which to look right (a step of 1) or left (-1)."""

    tokens: list[Token]
    index: int
    step: int = 1

    @property
    def kind(self) -> Kind:
        return self.tokens[self.index].kind if 0 <= self.index < len(self.tokens) else Kind.EDGE

    @property
    def text(self) -> str:
        return self.tokens[self.index].text

    def next(self) -> Cursor:
        return Cursor(self.tokens, self.index + self.step, self.step)

    def skip_one(self, *kinds: Kind) -> Cursor:
        """One place on, if this token is of one of these kinds."""
        return self.next() if self.kind in kinds else self

    def skip(self, *kinds: Kind) -> Cursor:
        """The first place whose token is of none of these kinds."""
        place = self
        while place.kind in kinds:
            place = place.next()
        return place

    def kinds_until(self, *ends: Kind) -> set[Kind]:
        """The kinds from here to the first of `ends`, or to the edge of the text."""
        kinds = set()
        place = self
        while place.kind not in (*ends, Kind.EDGE):
            kinds.add(place.kind)
            place = place.next()
        return kinds
