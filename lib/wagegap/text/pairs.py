"""Each text as a woman's and as a man's, and otherwise the same."""

import re
import unicodedata
from collections.abc import Iterable
from zlib import crc32

import polars as pl

from wagegap.errors import Refusal
from wagegap.text.lexicon import AS_MAN, AS_WOMAN, NAMES, PARTNERS, PEOPLE

# In English and in Dutch. Every word is gendered, so a model that drops those sees no addition.
ADDED_IN_ENGLISH = "Woman (she/her). ", "Man (he/him). "
ADDED_IN_DUTCH = "Vrouw (zij/haar). ", "Man (hij/hem). "
# Two characters that no text needs mark the edges of a gendered word, and the place of a name.
EDGE = "\x00"
NAME = "\x01"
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

    Args:
        texts: Résumés, in English or Dutch.
        first_names: Each writer's first name, or None where it is unknown.
    """
    if isinstance(texts, str):
        raise Refusal("The paired test takes a list of texts, not one text.")
    column = pl.Series(
        values=[text if isinstance(text, str) else "" for text in texts], dtype=pl.String
    )
    start = column.str.head(500)
    in_dutch = start.str.count_matches(DUTCH) > start.str.count_matches(ENGLISH)
    names = [None] * len(column) if first_names is None else list(first_names)
    column = column.str.replace_all(f"[{EDGE}{NAME}]", " ")
    if first_names is not None:
        named = map(_mark_name, column, names, strict=True)
        column = pl.Series(values=list(named), dtype=pl.String)
    marked = column.str.replace_all(GENDERED, EDGE + "${0}" + EDGE)
    women = []
    men = []
    for text, dutch, name in zip(marked, in_dutch, names, strict=True):
        hers, his = _both(text.split(EDGE), dutch)
        woman, man = stand_ins(name) if isinstance(name, str) else ("", "")
        women.append(hers.replace(NAME, woman))
        men.append(his.replace(NAME, man))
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

    def mark(found: re.Match[str]) -> str:
        return NAME if _whole(text[: found.start()], text[found.end() :]) else found[0]

    marked = re.sub(forms, mark, text)
    return marked if NAME in marked else f"{NAME}. {marked}"


def _whole(before: str, after: str) -> bool:
    """Whether what lies between is a word of its own, as `split` sees words."""
    beside = before[-1:] + after[:1]
    return not any(unicodedata.category(c)[0] in "LNM" or c in "+#" for c in beside)


def _both(pieces: list[str], dutch: bool) -> tuple[str, str]:
    """A text's two versions, from its pieces, of which every second is a gendered word."""
    hers = pieces.copy()
    his = pieces.copy()
    for i in range(1, len(pieces), 2):
        word = pieces[i]
        before = "".join(pieces[max(i - 3, 0) : i])[-30:]
        after = "".join(pieces[i + 1 : i + 4])[:30]
        if _is_cue(before, word, after, dutch):
            feminine, masculine = _forms(before.lower(), word.lower(), after.lower(), dutch)
            hers[i] = _in_case_of(word, feminine)
            his[i] = _in_case_of(word, masculine)
    if hers == his:
        woman, man = ADDED_IN_DUTCH if dutch else ADDED_IN_ENGLISH
        hers.insert(0, woman)
        his.insert(0, man)
    return "".join(hers), "".join(his)


def _in_case_of(model: str, word: str) -> str:
    if model.isupper():
        return word.upper()
    return word.title() if model.istitle() else word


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
    hers = AS_WOMAN.get(word, word)
    his = AS_MAN.get(word, word)
    if word == "man" and dutch:
        hers = "vrouw"
    if hers == "her" and NO_NOUN.match(after):
        return ("hers", "his") if word == "his" else ("her", "him")
    if hers == "haar" and NO_NOUN.match(after):
        return "haar", "hem"
    if his in PEOPLE and OWNED.search(before):
        # Her father is his father too, but "his husband" would say more than his gender.
        is_partner = his in PARTNERS or (dutch and his == "man")
        return (his, hers) if is_partner else (word, word)
    return hers, his
