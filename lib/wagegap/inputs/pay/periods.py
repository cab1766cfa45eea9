"""The periods that pay is quoted for, in English, Dutch and a little of their neighbours."""

import re
from functools import lru_cache
from typing import NamedTuple


class Period(NamedTuple):
    weeks: float
    unit: str  # a pattern for what follows "per" or "/"
    adverb: str  # a pattern for the words that name the period alone


PERIODS = {  # "half a month" comes before "month", as the first that fits is taken
    "half a month": Period(
        weeks=52 / 24,
        unit=r"half(?: a)?[ -]month|halve maand",
        adverb=r"(?:semi|half|twice)[ -]?(?:a |per )?month(?:ly)?",
    ),
    "half a year": Period(
        weeks=26,
        unit=r"half ?(?:year|jaar)|(?:6|six) months",
        adverb=r"(?:semi|half)[ -]?(?:annual|year|jaar)(?:ly|lijks)?|twice (?:a year|yearly)",
    ),
    "quarter": Period(weeks=13, unit=r"quarter|kwartaal|(?:3|three) months", adverb=r"quarterly"),
    "four weeks": Period(
        weeks=4,
        unit=r"(?:4|four|vier)[ -]?(?:weeks?|weken|wkn?s?)|periode",
        adverb=r"(?:4|four|vier)[ -]?(?:weekly|wekelijkse?)",
    ),
    "two weeks": Period(
        weeks=2,
        unit=r"(?:2|two|twee|other)[ -]?(?:weeks?|weken)|fortnight|fn?",
        adverb=r"(?:bi|2|two|twee)[ -]?(?:weekly|wekelijkse?)|fortnightly|pf",
    ),
    "hour": Period(
        weeks=1 / 38,  # only to compare two amounts: pay by the hour is never converted
        unit=r"(?:gewerkt )?(?:hour|hr|h|uur|u)|stunde|heure|hora",
        adverb=r"hourly|hrly|ph|phr|pu|uur(?:loon|tarief|salaris)",
    ),
    "day": Period(
        weeks=1 / 5,
        unit=r"day|dag|diem|d|tag|jour",
        adverb=r"daily|pd|day rate|dag(?:loon|tarief)",
    ),
    "week": Period(
        weeks=1,
        unit=r"week|wk|w|woche|semaine",
        adverb=r"weekly|pw|wekelijkse?|week(?:loon|salaris)",
    ),
    "month": Period(
        weeks=52 / 12,
        unit=r"(?:calendar )?month|mth|mo|maand|mnd|m|monat|mois|mes",
        adverb=r"monthly|pm|pcm|maand(?:elijkse?|loon|salaris|inkomen|basis)"
        r"|monatlich|mensual(?:es)?",
    ),
    "year": Period(
        weeks=52,
        unit=r"an+u+m|year|yr|y|jaar|jr|j|a|jahr|an|año",
        adverb=r"annual(?:ly)?|yearly|pa|pj|jaar(?:lijkse?|loon|salaris|inkomen|basis)|jährlich",
    ),
}
PER = r"(?:(?:per|an?|each|every|elke|iedere|in de|pro|par|por|p) |per-?|p ?[/.] ?|/ ?)"


@lru_cache(maxsize=1000)
def period_name(words: str) -> str:
    """The period that words such as "p/m" or "monthly" name."""
    for name, period in PERIODS.items():
        if re.fullmatch(f"{PER}(?:{period.unit})|{period.adverb}", words):
            return name
    raise ValueError(f"{words} names no period")
