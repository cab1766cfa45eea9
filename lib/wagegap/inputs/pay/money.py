"""Currencies, and amounts in either decimal convention."""

import re

from wagegap.inputs.pay.spelling import CURRENCY_SIGN, WORD_END, tidy

SHARED_SIGNS = {  # each with the currencies that use it
    "$": "USD CAD AUD NZD SGD HKD TWD JMD TTD NAD FJD MXN ARS CLP COP UYU DOP BRL".split(),  # noqa: SIM905
    "kr": ["SEK", "NOK", "DKK", "ISK"],
    "Rs": ["INR", "PKR", "LKR", "NPR"],
    "¥": ["JPY", "CNY"],
}
_OTHER_CODES = (
    "EUR GBP CHF PLN CZK HUF BGN UAH RUB ILS AED SAR QAR KWD EGP ZAR NGN KES PHP MYR IDR THB"
)
_CODES = _OTHER_CODES.split() + [code for codes in SHARED_SIGNS.values() for code in codes]
_OTHER_SPELLINGS = {
    "EUR": ["€", "euro", "euros"],
    "GBP": ["£", "pounds"],
    "USD": ["us$"],
    "CAD": ["c$", "ca$"],
    "AUD": ["a$", "au$"],
    "NZD": ["nz$"],
    "SGD": ["s$"],
    "HKD": ["hk$"],
    "MXN": ["mx$"],
    "BRL": ["r$"],
    "PLN": ["zł"],
    "CZK": ["kč"],
    "INR": ["₹"],
    "PHP": ["₱"],
    "$": ["dollar", "dollars"],
    "kr": ["kr"],
    "Rs": ["rs", "rupees"],
}
_SPELLINGS = {code.lower(): code for code in _CODES} | {
    spelling: code for code, spellings in _OTHER_SPELLINGS.items() for spelling in spellings
}
_FULL_NAMES = {
    "us dollar": "USD",
    "canadian dollar": "CAD",
    "australian dollar": "AUD",
    "british pound": "GBP",
    "pound sterling": "GBP",
    "indian rupee": "INR",
}
MULTIPLIERS = {
    **dict.fromkeys(["k", "thousand"], 1e3),
    **dict.fromkeys(["lac", "lacs", "lakh", "lakhs"], 1e5),
    **dict.fromkeys(["m", "million", "miljoen", "mln"], 1e6),
}

_CURRENCY_WORD = f"(?:{'|'.join(filter(str.isalpha, _SPELLINGS))}){WORD_END}"
_COUNTRY = "(?!to|of|max|min|and|en|van|pay|ote)[a-z]{1,2}"  # the "hk" of "hk$", not "to$"
CURRENCY = f"(?:{_CURRENCY_WORD}|(?:{_COUNTRY})?[$£]|{CURRENCY_SIGN})"
_ANY_CURRENCY = re.compile(f"(?<![a-jl-z]){CURRENCY}")  # not inside a word, but after "45k"

_SPACED_DIGITS = r"\d{1,3}(?:[ ']\d{3}){1,2}(?![.,]?\d{3}|\d)(?:[.,]\d\d?)?"  # 2 800, 85'000
_MULTIPLIER = rf"(?: (?!m\b))?(?P<multiplier>{'|'.join(MULTIPLIERS)})(?:{WORD_END}|(?=p[a./]))"
_PENCE = r"(?<=\.\d\d)p(?= per)"  # £9.50p per hour
_NO_CENTS = r"[,.]-+|,=|\.(?= -| per)"  # € 2.900,-
AMOUNT = re.compile(
    rf"(?:{CURRENCY}\.? ?){{0,2}}"
    rf"(?P<digits>{_SPACED_DIGITS}|\d+(?:[.,]\d+)*)"
    rf"(?:{_MULTIPLIER}|{_PENCE})?(?:{_NO_CENTS})?"
    rf"(?: ?{CURRENCY}(?!\.? ?{CURRENCY_SIGN}?\d)){{0,2}}"  # unless it is the next amount's
)
WELL_FORMED = re.compile(
    r"(?!0\d)(?:"
    r"\d{1,9}(?:[.,]\d\d?|\.\d{4})?"  # 31500.50
    r"|\d\d?(?:,\d\d)+,\d{3}"  # 3,15,000, in India
    r"|\d{1,3}([., '])\d{3}(?:\1\d{3})?(?:(?!\1)[.,]\d\d?|\.\d\d(?!\d))?"  # 31.500,50
    r")"
)


def to_number(digits: str, decimal: str | None = None) -> float:
    """Either convention. Unless told otherwise, a lone mark before three digits is thousands."""
    digits = re.sub(r"[\s']", "", digits)
    decimal = decimal_mark(digits) or decimal
    whole, _, fraction = digits.partition(decimal) if decimal else (digits, "", "")
    return float(re.sub("[.,]", "", whole) + "." + fraction)


def decimal_mark(digits: str) -> str | None:
    """The convention that a number gives away: none for 1.234 or 12."""
    marks = re.findall("[.,]", digits)
    if not marks or re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", digits):
        return None
    last = marks[-1]
    if marks.count(last) == 1:
        return last
    return "," if last == "." else "."  # a mark that is repeated separates thousands


def currencies(text: str) -> set[str]:
    """The currencies in tidy text: ISO codes, and the signs, such as "$", that no code settles."""
    found = {_SPELLINGS.get(sign, sign.upper()) for sign in _ANY_CURRENCY.findall(text)}
    return {sign for sign in found if found.isdisjoint(SHARED_SIGNS.get(sign, []))}


def currency_code(text: str) -> str:
    """The ISO code for a cell that names a currency; failing that, the cell in capitals."""
    name = tidy(text).removesuffix("s")
    if name in _FULL_NAMES:
        return _FULL_NAMES[name]
    if re.fullmatch(r"[a-z]{4}[a-z ]* (?:dollar|pound|rupee)", name):
        return name.upper()  # an Egyptian pound is not the pound
    found = currencies(tidy(text))
    return found.pop() if len(found) == 1 else text.upper()


def signs_of(code: str) -> list[str]:
    """The signs that this currency shares with others, such as "$" for MXN."""
    return [sign for sign, codes in SHARED_SIGNS.items() if code in codes]
