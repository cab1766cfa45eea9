"""Each text as a woman's and as a man's, and otherwise the same."""

import re
import unicodedata
from collections.abc import Iterable
from zlib import crc32

import polars as pl

from wagegap.errors import Refusal
from wagegap.text.lexicon import AS_MAN, AS_WOMAN, NAMES, PARTNERS, PEOPLE

# In English and in Dutch. Every word is gendered, so a model that drops those sees no addition.
ADDED = ("Woman (she/her). ", "Man (he/him). "), ("Vrouw (zij/haar). ", "Man (hij/hem). ")
GENDERED = rf"(?i-u:\b(?:{'|'.join(AS_WOMAN | AS_MAN)})\b)"
DUTCH = r"(?i-u:\b(?:de|het|een|en|van|ik|met|voor|als|hij|zij|jaar|ervaring)\b)"
ENGLISH = r"(?i-u:\b(?:the|a|and|of|i|with|for|as|he|she|years|experience)\b)"

# No noun follows: "her" is then "him", not "his", and "his" is "hers".
NO_NOUN = re.compile(
    r"\s*(?:[.,;:!?)/]|$)|\s+(?:a|an|the|to|and|or|as|at|by|for|from|in|into|of|on|out|up|with"
    r"|about|that|this|de|het|een|te|en|als|aan|bij|met|naar|om|op|tot|van|voor)(?![\w-])"
)
OWNED = re.compile(r"\b(?:my|his|her|our|their|\w+['’]s|mijn|zijn|haar|onze|hun) $")
# Each word, in context as "before<word>after", where it says nothing of the writer.
NOT_A_CUE = re.compile(
    r"<mother> (?:tongue|and (?:baby|child))|<sister> compan|(?:ward|nursing) <sister>"
    r"|threat <actor>|(?<!\ba )<(?:fe)?male> \w|<ms> (?:office|word|excel|access|project|teams)"
    r"|het <haar>|<(?:zij|ze)> (?:zijn|\w+en)\b"
)
# "zijn" is mostly "to be". It is "his" at the start of a clause, or after a preposition or "hij".
HIS = re.compile(
    r"(?:^|[.;:] |\b(?:aan|als|bij|in|met|na|op|tijdens|van|voor|hij(?: \w+)?|en \w+t) )$"
)


def versions(
    texts: Iterable[str], first_names: Iterable[str | None] | None = None
) -> tuple[pl.Series, pl.Series]:
    """The texts as women's and as men's, which differ in their gender cues alone.

    A text with no pronoun, title or gendered word for its writer gains some at its start. Where a
    first name is known, a stand-in takes its place, or heads a text that lacks it.
    """
    if isinstance(texts, str):
        raise Refusal("The paired test takes a list of texts, not one text.")
    column = pl.Series(
        values=[text if isinstance(text, str) else "" for text in texts], dtype=pl.String
    )
    start = column.str.head(500)
    languages = start.str.count_matches(DUTCH) > start.str.count_matches(ENGLISH)
    names = [None] * len(column) if first_names is None else list(first_names)
    column = column.str.replace_all(r"[\x00\x01]", " ")  # they mark gendered words and names below
    if first_names is not None:
        column = pl.Series(
            values=list(map(_mark_name, column, names, strict=False)), dtype=pl.String
        )
    women, men = [], []
    marked = column.str.replace_all(GENDERED, "\x00${0}\x00")
    for text, dutch, name in zip(marked, languages, names, strict=True):
        hers, his = _both(text.split("\x00"), dutch)
        woman, man = stand_ins(name) if isinstance(name, str) else ("", "")
        women.append(hers.replace("\x01", woman))
        men.append(his.replace("\x01", man))
    return pl.Series("text", women, pl.String), pl.Series("text", men, pl.String)


def stand_ins(first_name: str) -> tuple[str, str]:
    """A woman's and a man's name, always the same two for this one, and neither of them itself."""
    others = [pair for pair in NAMES.items() if first_name.strip().lower() not in pair]
    man, woman = others[crc32(first_name.encode()) % len(others)]
    return woman.title(), man.title()


def _mark_name(text: str, name: str | None) -> str:
    if not isinstance(name, str) or not (name := name.strip()):
        return text
    forms = "|".join(map(re.escape, (name.title(), name.upper(), name[0].upper() + name[1:])))
    text = re.sub(
        forms, lambda m: "\x01" if _whole(text[: m.start()], text[m.end() :]) else m[0], text
    )
    return text if "\x01" in text else "\x01. " + text


def _whole(before: str, after: str) -> bool:
    """Whether what lies between is a word of its own, as `split` sees words."""
    beside = before[-1:] + after[:1]
    return not any(unicodedata.category(c)[0] in "LNM" or c in "+#" for c in beside)


def _both(pieces: list[str], dutch: bool) -> tuple[str, str]:
    """A text's two versions, from its pieces, of which every second is a gendered word."""
    hers, his = pieces.copy(), pieces.copy()
    for i in range(1, len(pieces), 2):
        before, after = (
            "".join(pieces[max(i - 3, 0) : i])[-30:],
            "".join(pieces[i + 1 : i + 4])[:30],
        )
        if _is_cue(before, pieces[i], after, dutch):
            forms = _forms(before.lower(), pieces[i].lower(), after.lower(), dutch)
            case = str.upper if pieces[i].isupper() else str.title if pieces[i].istitle() else str
            hers[i], his[i] = map(case, forms)
    added = ADDED[dutch] if hers == his else ("", "")
    return added[0] + "".join(hers), added[1] + "".join(his)


def _is_cue(before: str, word: str, after: str, dutch: bool) -> bool:
    low = word.lower()
    if not _whole(before, after) or before.endswith("-") or re.match(r"-\w", after):
        return False
    if low in ("mr", "ms", "miss") and not word.istitle():  # MR imaging, an MS degree
        return False
    if word.isupper() and len(word) <= 3 and not re.search(r"^(?:[ /][A-Z]{2}|\))", after):
        return False  # an abbreviation, such as HE for higher education
    if low == "zijn":
        return dutch and bool(HIS.search(before.lower())) and not NO_NOUN.match(after)
    return (dutch or low != "hem") and not NOT_A_CUE.search(f"{before}<{word}>{after}".lower())


def _forms(before: str, word: str, after: str, dutch: bool) -> tuple[str, str]:
    """A gendered word's feminine and masculine forms, in this place."""
    hers, his = AS_WOMAN.get(word, word), AS_MAN.get(word, word)
    if word == "man" and dutch:
        hers = "vrouw"
    if (hers == "her" or hers == "haar") and NO_NOUN.match(after):
        return ("hers", "his") if word == "his" else (hers, "him" if hers == "her" else "hem")
    if his in PEOPLE and OWNED.search(before):
        # Her father is his father too, but "his husband" would say more than his gender.
        return (his, hers) if his in PARTNERS or (dutch and his == "man") else (word, word)
    return hers, his
