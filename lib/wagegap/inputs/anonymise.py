"""Takes contact details, dates and known names out of English and Dutch text.

Everything is a polars kernel over a whole column, since there may be millions of texts.
"""

import html
from collections import Counter
from collections.abc import Sequence

import polars as pl

from wagegap.inputs.gender import PARTICLES

_MONTH = (
    r"(?:jan(?:uar[iy])?|feb(?:ruar[iy])?|mar(?:ch)?|maart|mrt|apr(?:il)?|may|mei|ju[nl][eiy]?"
    r"|aug(?:ust(?:us)?)?|sept?(?:ember)?|o[ck]t(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"(?:[0-2]?\d|3[01])"
_YEAR = r"(?:19|20)\d\d"
_NTH = rf"{_DAY}(?:st|nd|rd|th|e|ste|de)?"
_WORD = r"[A-Z][a-zà-ÿ'’]+"
_DASH = " ?[-‐-―] ?"
_GAP = rf"(?:{_DASH}|[ .])"
_PATTERNS = {
    "e-mail addresses": r"[a-zA-Zà-ÿ0-9._%+'-]+@[a-zA-Z0-9-]+(?:\.[a-zA-Z0-9-]+)+",
    # Lower-case endings only, and no .net or .io: ASP.NET and Socket.io are skills.
    "web addresses": r"""\b(?i-u:https?://|www\.)[^\s<>"]*[^\s<>".,;:)]"""
    r"|\b[a-zA-Z0-9][a-zA-Z0-9.-]*\.(?:com|org|nl|uk|gov|edu|eu|info|example)\b"
    r"(?:/[^\s,;)]*)?",
    "dates": rf"\b(?:{_DAY}[-/]{_DAY}[-/](?:{_YEAR}|\d\d)|[0-3]\d\.[01]\d(?:\.\d\d)+"
    rf"|{_DAY} ?[-/.] ?{_DAY} ?[-/.] ?{_YEAR}|(?i-u:{_DAY}{_MONTH}{_YEAR})"
    rf"|{_YEAR}[-/.]\d\d[-/.]\d\d|[01]?\d/{_YEAR}"
    rf"|(?i-u:{_NTH}(?: of)?[ -]{_MONTH}(?:\.?,?[ -]{_YEAR})?"
    rf"|{_MONTH}\.? (?:{_NTH},? )?{_YEAR}|{_MONTH} {_DAY}(?:st|nd|rd|th)"
    rf"|{_YEAR} ?(?:-|to|tot) ?(?:present|now|heden|nu)))\b",
    # A leading 0 or + tells a phone number from a pay range.
    "phone numbers": rf"\+\d{{1,3}}{_GAP}?(?:\(0?\d{{0,4}}\) ?)?\d(?:{_GAP}?\d){{6,11}}"
    rf"|(?:\(0\d{{1,4}}\) ?|\b0[1-9]\d{{0,3}}(?:{_DASH}|[ /])?)\d(?:[ -]?\d){{5,8}}\b"
    r"|\b0(?: \d){9,10}\b|\b0[1-9]\d{0,3}(?:\.\d{2,6}){2,4}\b"
    rf"|\b00[1-9](?:[ -]?\d){{9,12}}\b|\(\d{{3}}\){_GAP}?\d{{3}}{_GAP}?\d{{4}}"
    rf"|\b0[1-9]\d{{0,3}}{_DASH}\d{{3,4}}{_DASH}\d{{3,4}}\b"
    rf"|\d{{3}}(?:{_DASH}|\.)\d{{3}}(?:{_DASH}|\.)\d{{4}}"
    rf"|\b[2-9]\d\d{_GAP}?[2-9]\d\d{_GAP}\d{{4}}\b|\b1?[2-9]\d\d[2-9]\d{{6}}\b",
    "street addresses": rf"\b(?:(?:Van |De |{_WORD}-)*[A-Z][a-zà-ÿ]*"
    r"(?:straat|laan|weg|plein|gracht|kade|singel|dijk|dreef|steeg|hof|pad)|Postbus"
    r"|P\.?O\.? Box) \d{1,5}(?:-?[a-zA-Z]|-\d{1,3})?\b"
    rf"|\b\d{{1,5}}(?:-\d+|[a-z])?,? (?:(?:{_WORD}|\d+(?:st|nd|rd|th)) ){{1,3}}"
    r"(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Close|Way|Place|Square|Boulevard|Blvd"
    r"|Crescent|Terrace|Gardens|Court|Grove)\b",
    "postcodes": r"\b(?:[1-9]\d{3} ?[A-Z]{2}|[A-Z]{1,2}\d[A-Z\d]? ?\d[ABD-HJLNP-UW-Z]{2}"
    r"|(?:A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI"
    r"|S[CD]|T[NX]|UT|V[AT]|W[AIVY]) \d{5}(?:-\d{4})?)\b",
    "years": rf"\b(?:(?i-u:in|since|sinds|until|born|geboren):? {_YEAR}"
    rf"|{_YEAR} ?(?:[-–/]|to|tot) ?{_YEAR})\b",
}
# ASCII digits and word edges keep the regex engine on its fast path in accented text.
PATTERNS = {
    kind: pattern.replace(r"\b", r"(?-u:\b)").replace(r"\d", "[0-9]")
    for kind, pattern in _PATTERNS.items()
}
# These only look private: "€ 1900 - 2050", "£2500 PA", "2019 HR", "ISO 9001 QA", "B.com".
# An invisible joiner, taken out again at the end, keeps the patterns off them.
_JOINER = "\u2060"
_SPARED = (
    r"((?:[€£$]|EUR) ?[0-9]{2})([0-9]{2}(?: ?(?:[-–/]|to|tot) ?[12][09]| ?[A-Z]{2}))"
    r"|((?:19|20)[0-9]{2} )(HR|IT|PR|QA|UX|GP|[BM][AS])"
    r"|((?:ISO|IEC|NEN) ?[0-9]{2})([0-9]{2})|((?-u:\b)[BM]\.)(com)"
)
_DIGITS = "[0-9][0-9 ./-]{6,}[0-9]"  # may be a phone number or a date, even within a word
_DISGUISES = {chr(ord("０") + n): str(n) for n in range(10)} | {
    form.format(word): sign
    for word, sign in [("at", "@"), ("dot", ".")]
    for form in (" [{}] ", " ({}) ", "[{}]", "({})")
}
_TAGS = r"(?is)<(?:script|style)[ >].*?</(?:script|style)>|<!--.*?-->|</?[a-z][^<>]*>"
_RATING = r"[ (|·-]+[0-5][.,][0-9](?:[ /★*)].*)?$"  # scraped with the name: "Acme 3.8"
_LEGAL_FORM = r"[ ,]+(?:b\.?v|n\.?v|v\.?o\.?f|ltd|limited|plc|inc|llc|llp|gmbh)\.?$"


def anonymise(
    texts: pl.Series,
    names: Sequence[pl.Series] = (),
    companies: Sequence[pl.Series] = (),
    tally: Counter[str] | None = None,
) -> pl.Series:
    """Plain texts with a space for each thing removed.

    `names` and `companies` are columns beside `texts`: a row loses only its own. `tally` gains
    the number of texts that lost each kind of thing.
    """
    tally = Counter() if tally is None else tally
    texts = plain(texts.cast(pl.String).fill_null(""))
    texts = texts.str.replace_all(_SPARED, "${1}${3}${5}${7}" + _JOINER + "${2}${4}${6}${8}")
    texts = texts.str.replace_many(_DISGUISES, leftmost=True)
    for kind, pattern in PATTERNS.items():
        if kind == "dates":  # addresses are gone, so words may now be parted from their digits
            for joined in (f"([a-zA-Z])({_DIGITS})", f"({_DIGITS})([a-zA-Z])"):
                texts = texts.str.replace_all(joined, "${1}" + _JOINER + "${2}")
        cleaned = texts.str.replace_all(pattern, " ")
        tally[kind] += _changed(texts, cleaned)
        texts = cleaned
    if names or companies:
        cleaned = _without(texts, _phrases(names, companies))
        tally["names"] += _changed(texts, cleaned)
        texts = cleaned
    texts = texts.str.replace_all(_JOINER, "", literal=True)
    return texts.str.replace_all("  +", " ").str.strip_chars()


def _changed(before: pl.Series, after: pl.Series) -> int:
    return int((before.str.len_bytes() != after.str.len_bytes()).sum())


def plain(texts: pl.Series) -> pl.Series:
    """HTML or escaped Markdown as its words, on one line."""
    for _ in range(2):  # feeds escape HTML that already holds entities
        entities = texts.str.extract_all("&#?[a-zA-Z0-9]{1,10};").explode().drop_nulls().unique()
        if entities.is_empty():
            break
        texts = texts.str.replace_many({e: html.unescape(e) for e in entities})
    if texts.str.contains("[\u0300-\u036f]").any():  # an accent typed apart from its letter
        texts = texts.str.normalize("NFC")
    texts = texts.str.replace_all(r"\\+([[:punct:]--\\])", "${1}")
    return texts.str.replace_all(_TAGS, " ").str.replace_all(r"[[\s\x00\u200b]--[ ]]+", " ")


def _lower(texts: pl.Series) -> pl.Series:
    """Lower case of the same length: İ is the one letter that would become two."""
    return texts.str.replace_all("İ", "I", literal=True).str.to_lowercase()


def _phrases(names: Sequence[pl.Series], companies: Sequence[pl.Series]) -> pl.DataFrame:
    """Each row's names, whole and by part, and its companies with and without "Ltd"."""
    found = []
    for index, column in enumerate([*names, *companies]):
        cells = pl.DataFrame({"phrase": _lower(plain(column.cast(pl.String)))}).with_row_index()
        phrase = pl.col("phrase").str.strip_chars()
        whole = cells.with_columns(phrase.str.split(";")).explode("phrase").with_columns(phrase)
        if index < len(names):
            parts = cells.with_columns(phrase.str.extract_all(r"[\w'’]+")).explode("phrase")
            found += [whole, parts.filter(~phrase.is_in(PARTICLES))]
        else:
            unrated = whole.with_columns(phrase.str.replace(_RATING, ""))
            found += [whole, unrated, unrated.with_columns(phrase.str.replace(_LEGAL_FORM, ""))]
    return pl.concat(found).filter(pl.col("phrase").str.len_chars() > 1).unique()


def _without(texts: pl.Series, phrases: pl.DataFrame) -> pl.Series:
    """Cuts each phrase out of its own row, as whole words in any case.

    polars has no replace with a pattern for each row, but it can split by one: the pieces'
    lengths give the places to cut.
    """
    index = pl.col("index")
    piece = pl.col("piece")
    size = pl.col("phrase").str.len_chars()
    cuts = (
        phrases.with_columns(piece=(" " + _lower(texts) + " ").gather(phrases["index"]))
        .with_columns(piece.str.split(pl.col("phrase")))
        .filter(piece.list.len() > 1)
        .with_row_index("search")
        .explode("piece")
        .with_columns(end=(piece.str.len_chars() + size).cast(pl.Int64).cum_sum().over("search"))
        .filter(
            pl.col("search") == pl.col("search").shift(-1),
            piece.str.tail(1).str.contains(r"\W"),
            piece.shift(-1).str.contains(r"^\W"),
        )
        .select(index, start=pl.col("end") - size - 1, end=pl.col("end") - 1)  # less the padding
    )
    if cuts.is_empty():
        return texts
    beyond = pl.lit(2**31 - 1, dtype=pl.Int64)  # a last cut past the end keeps each text's tail
    tails = cuts.select(index.unique(), start=beyond, end=beyond)
    cuts = pl.concat([cuts, tails]).sort("index", "start")
    resume = pl.col("end").cum_max().shift(fill_value=0).over("index")
    kept = (
        cuts.with_columns(piece=texts.gather(cuts["index"]), resume=resume)
        .with_columns(piece.str.slice("resume", (pl.col("start") - pl.col("resume")).clip(0)))
        .group_by("index", maintain_order=True)
        .agg(piece)
    )
    return texts.clone().scatter(kept["index"], kept["piece"].list.join(" "))
