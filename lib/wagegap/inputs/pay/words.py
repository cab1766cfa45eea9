"""The words of pay, in English and Dutch and the commonest of their neighbours' languages."""

import html
import re
from unicodedata import normalize

PERIODS = {  # weeks in the period; what follows "per" or "/"; words that stand alone
    "half a month": (
        52 / 24,
        r"half(?: a)?[ -]month|halve maand",
        r"(?:semi|half|twice)[ -]?(?:a |per )?month(?:ly)?",
    ),
    "half a year": (
        26,
        r"half ?(?:year|jaar)|(?:6|six) months",
        r"(?:semi|half)[ -]?(?:annual|year|jaar)(?:ly|lijks)?|twice (?:a year|yearly)",
    ),
    "quarter": (13, r"quarter|kwartaal|(?:3|three) months", r"quarterly"),
    "four weeks": (
        4,
        r"(?:4|four|vier)[ -]?(?:weeks?|weken|wkn?s?)|periode",
        r"(?:4|four|vier)[ -]?(?:weekly|wekelijkse?)",
    ),
    "two weeks": (
        2,
        r"(?:2|two|twee|other)[ -]?(?:weeks?|weken)|fortnight|fn?",
        r"(?:bi|2|two|twee)[ -]?(?:weekly|wekelijkse?)|fortnightly|pf",
    ),
    "hour": (
        1 / 38,  # roughly: pay by the hour is never converted
        r"(?:gewerkt )?(?:hour|hr|h|uur|u)|stunde|heure|hora",
        r"hourly|hrly|ph|phr|pu|uur(?:loon|tarief|salaris)",
    ),
    "day": (1 / 5, r"day|dag|diem|d|tag|jour", r"daily|pd|day rate|dag(?:loon|tarief)"),
    "week": (1, r"week|wk|w|woche|semaine", r"weekly|pw|wekelijkse?|week(?:loon|salaris)"),
    "month": (
        52 / 12,
        r"(?:calendar )?month|mth|mo|maand|mnd|m|monat|mois|mes",
        r"monthly|pm|pcm|maand(?:elijkse?|loon|salaris|inkomen|basis)|monatlich|mensual(?:es)?",
    ),
    "year": (
        52,
        r"an+u+m|year|yr|y|jaar|jr|j|a|jahr|an|año",
        r"annual(?:ly)?|yearly|pa|pj|jaar(?:lijkse?|loon|salaris|inkomen|basis)|jährlich",
    ),
}
SHARED = {  # signs that several currencies use
    "$": "USD CAD AUD NZD SGD HKD TWD JMD TTD NAD FJD MXN ARS CLP COP UYU DOP BRL",
    "kr": "SEK NOK DKK ISK",
    "Rs": "INR PKR LKR NPR",
    "¥": "JPY CNY",
}
_CODES = "EUR GBP CHF PLN CZK HUF BGN UAH RUB ILS AED SAR QAR KWD EGP ZAR NGN KES PHP MYR IDR THB"
SIGNS = {code.lower(): code for codes in (_CODES, *SHARED.values()) for code in codes.split()}
SIGNS |= {"€": "EUR", "euro": "EUR", "euros": "EUR", "£": "GBP", "pounds": "GBP", "zł": "PLN"}
SIGNS |= {"₹": "INR", "₱": "PHP", "kč": "CZK", "r$": "BRL", "s$": "SGD", "hk$": "HKD", "kr": "kr"}
SIGNS |= {"us$": "USD", "c$": "CAD", "ca$": "CAD", "a$": "AUD", "au$": "AUD", "nz$": "NZD"}
SIGNS |= {"mx$": "MXN", "dollar": "$", "dollars": "$", "rs": "Rs", "rupees": "Rs"}
TIMES = {"k": 1e3, "thousand": 1e3, "lac": 1e5, "lacs": 1e5, "lakh": 1e5, "lakhs": 1e5}
TIMES |= {"m": 1e6, "million": 1e6, "miljoen": 1e6, "mln": 1e6}

_END = r"(?![^\W\d])"  # of a word, which a digit may follow
_EACH = r"(?:(?:per|an?|each|every|elke|iedere|in de|pro|par|por|p) |per-?|p ?[/.] ?|/ ?)"
_SIGN = "[$£¤¥֏৳฿₠-₿]"
MONEY = (
    rf"(?:(?:{'|'.join(filter(str.isalpha, SIGNS))}){_END}"
    rf"|(?:(?!to|of|max|min|and|en|van|pay|ote)[a-z]{{1,2}})?[$£]|{_SIGN})"
)
AMOUNT = re.compile(
    rf"(?:{MONEY}\.? ?){{0,2}}"
    r"(?P<digits>\d{1,3}(?:[ ']\d{3}){1,2}(?![.,]?\d{3}|\d)(?:[.,]\d\d?)?|\d+(?:[.,]\d+)*)"
    rf"(?:(?: (?!m\b))?(?P<times>{'|'.join(TIMES)})(?:{_END}|(?=p[a./]))|(?<=\.\d\d)p(?= per))?"
    rf"(?:[,.]-+|,=|\.(?= -| per))?(?: ?{MONEY}(?!\.? ?{_SIGN}?\d)){{0,2}}"
)
_HOURS = r"(?<![\d.,:$£€])(?<![$£€] )(\d\d?(?:[.,:]\d\d?)?)"
HOURS = re.compile(
    rf"{_HOURS}(?: ?(?:-|to|tot|à|/) ?{_HOURS})?[ -]?(?:hours?|hrs?|hpw|h|uur|uren|urige?|u)\b"
    rf"(?: ?(?:{_EACH}|(?=shift|day|night|dienst|\w*week|pw\b))(\w+))?"
)
_GRADE = r"\d\d?(?![.,]?\d)[a-d]?"
_SPAN = r"(?:days?|\w*dagen|weeks?|weken|months?|maanden|years?|jaar|nights|shifts|e maand)"
_KINDS = {  # the first that fits names a token; pay.py reads the string of these letters
    "P": "|".join(f"{_EACH}(?:{unit}){_END}" for _, unit, _ in PERIODS.values()),
    # What comes on top of pay, and what includes that.
    "X": r"(?:(?:\w+ly|annual|car|welcome|joining|sign\S*) )?(?:commissi(?:on|e)|provisie|tips"
    r"|allowances?|weighting|relocation|incentives?|\w*toeslag|(?!stage)\w*vergoeding|\w*budget"
    r"|vakantiegeld|overtime|\w*bonus(?:es)?(?! scheme))\b",
    "O": r"ote\b|on[ -]target earnings",
    "A": "|".join(f"(?:{word}){_END}" for *_, word in PERIODS.values()),
    # A period that is not known here, or a sum for a whole term.
    "?": rf"(?:for|voor|over) (?:an? |the )?\d+[ -]{_SPAN}|per\b|(?:bi|tri|twice)[ -]?\w+ly\b"
    r"|(?:shift|session|night|piece)\w* (?:rate|fee)|termly|nightly|lump sum|one[ -](?:off|time)",
    # Asides: numbers that are no pay, and periods that are not the pay's.
    "(": rf"[()\[\]]|{HOURS.pattern}|paid (?:\S+ly|every \w+)|annual leave|401 ?\(?k\)?"
    r"|(?:band|grade|scale|level|point|step|annex|\w*schaal|trede|fwg|\w*groep|niveau|cao|aged?) ?"
    rf"{_GRADE}(?: ?(?:-|/|to|of|or|en) ?{_GRADE})?|\d+(?:[.,]\d+)? ?(?:%(?!\d)|fte\b(?<!000 fte))"
    rf"|(?:\d\d?(?:\+|th)?[ -]?{_SPAN}|(?:one|two|three|four|five) (?!hundred|thousand)\w+)\b"
    rf"(?:(?: [a-z]+){{0,2}} (?:per|a) (?:week|month|year|annum|maand|jaar))?|(?<!\d-)\d\d?m\b"
    r"|\d\d?[-/]\d\d?[-/]\d{4}\b|24/7|(?:0[1-9]|\+[1-9])\d*(?:[ ()-]{0,2}\d){8,}|\d\d?:\d\d"
    r"|\d\d?(?:\.\d\d)? ?am\b(?:(?: ?- ?| to )[\d.:]+ ?pm)?",
    "$": AMOUNT.pattern,
    "C": MONEY,
    "U": rf"(?:up ?to|to|tot|t/m|bis|max(?:imum|imaal|imal)?|hoogstens){_END}\.?|<",
    "F": rf"(?:from|vanaf|v\.a|ab|min(?:imum|imaal)?|at least|start\w* at){_END}\.?|>",
    # Words that change nothing.
    " ": r"(?:(?:\+|plus|incl?\w*\.?|excl?\w*\.?) ?(?:[\d.]+ ?% )?(?:super\w*|vat|gst|btw)"
    r"|pro[ -]?r[ao]t[ao]|(?:full|part)[ -]?time|depend\w+ (?:up)?on \w+|as per|gross|brutt?o|brut"
    r"|nett?o?|basic|base|(?:start|bruto)?salar(?:y|is)|pay(?:ing|s)?|rates?|wages?|loon|range"
    r"|package|actual|fte|equivalent|neg(?:otiable)?|doe|competitive|circa|ca?|approx\w*|about"
    r"|around|between|tussen|rising|earn|verdien|starting|estimated|je|een|het|the|is|of|van|op"
    rf"|ligt|bedraagt){_END}\.?|[ .](?<!\w\w\.)",
    "+": r"\+|(?:plus|with|met|incl?|inclu\w+|excl?|exclu\w+)\b\.?",
    "E": r"(?:or more|of meer|upwards)\b",
    ",": r"[,;|.!]",
    ";": r"(?:or|for|voor|bij|based|basis|o\.?b\.?v|afhankelijk|depend\w+|subject)\b",
    "/": r"/|(?:an?|each|every|pro|par|por)\b",
    "-": r"(?:and|en|à)\b|(?![?\ufffd]\d)[^\w ]",
    "w": r"[^\W\d]+|.",
}
_TOKEN = re.compile("|".join(f"(?P<k{ord(kind)}>{words})" for kind, words in _KINDS.items()))
_BARE_PERIOD = re.compile(  # "£12.50 hour"
    rf"({_SIGN} ?[\d.,k]+(?:(?: ?- ?| to )[\d.,k]+)?) ?"
    r"(?=(?:hour|hr|h|uur|day|week|month|maand|year|yr|jaar|annum)\b(?! week| contract| shift))"
)


def tidy(text: str) -> str:
    """Lower-case text without its markup, escapes, garbled UTF-8 or typographer's marks."""
    text = re.sub(r"</?[a-zA-Z][^<>]*>|\\[nrt]", " ", html.unescape(html.unescape(text)))
    text = re.sub(r"(?<=\d)(?: ?½| 1/2\b)", ".5", text)
    if not text.isascii():
        garbled = "â[^ -~]{2}|[ÂÃ][^ -~]"  # UTF-8 read as cp1252
        text = re.sub(
            garbled, lambda m: m[0].encode("cp1252", "ignore").decode("utf-8", "replace"), text
        )
        text = normalize("NFKC", text.replace("‚¬", "€").replace("’", "'").replace("Â", ""))
    text = re.sub(r"\bc(?=[$£])", "", text.replace("\\", ""))  # circa, whereas C$ is Canadian
    text = re.sub("[‐-―−]", "-", " ".join(text.lower().replace("_", " ").split()))
    return _BARE_PERIOD.sub(r"\1 per ", re.sub(r"(?<![a-z])lpa\b", "lakh pa", text))


def tokens(text: str) -> tuple[str, list[str]]:
    """A letter for the kind of each token of tidy text, and the tokens."""
    found = [(chr(int(str(token.lastgroup)[1:])), token[0]) for token in _TOKEN.finditer(text)]
    found = [(kind, word) for kind, word in found if kind != " "]
    return "".join(kind for kind, _ in found), [word for _, word in found]


def period_name(token: str) -> str:
    forms = ((name, f"{_EACH}(?:{unit})|{word}") for name, (_, unit, word) in PERIODS.items())
    return next(name for name, form in forms if re.fullmatch(form, token))
