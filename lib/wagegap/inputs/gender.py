"""Gender as it is given, or inferred from a first name where it is not."""

import re

import polars as pl

from wagegap.inputs.cells import Batch, each_distinct, fold
from wagegap.inputs.spec import ResumeFile

_SPELLINGS = {
    "women": "f w v female woman women vrouw vrouwen vrouwelijk ms mrs miss mevrouw mevr she/her",
    "men": "m male man men mannen mannelijk mr dhr heer meneer he/him",
    "non-binary": "x nb nonbinary nonbinair enby genderqueer genderfluid they/them",
    "unknown": "u unknown unspecified undisclosed notstated notspecified notdisclosed notknown "
    "prefernottosay prefernottoanswer declined declinetostate onbekend zegiklieverniet",
}
_GENDERS = {word: gender for gender, words in _SPELLINGS.items() for word in words.split()}


def genders(batch: Batch, spec: ResumeFile) -> tuple[pl.Series, pl.Series]:
    """Each row's gender, null where its first name leaves it open; and which were inferred."""
    codes = {fold(code): gender for code, gender in spec.gender_codes.items()}

    def given(cell: str) -> str:
        if fold(cell) in codes:
            return codes[fold(cell)]
        if re.fullmatch(r"-?\d+|true|false", fold(cell)):
            raise ValueError(
                f"the code {cell} has no stated meaning. "
                "Give every code in `gender_codes`, such as {0: men, 1: women}."
            )
        return _GENDERS.get(re.sub(r"[ ._-]", "", fold(cell)), "other")

    gender = batch.read(spec.columns.gender, given, pl.String)
    inferred = gender.is_null() & batch.has(spec.columns.first_name)
    if not inferred.any():
        return gender.fill_null("unknown"), inferred
    guesses = infer_gender(batch.text(spec.columns.first_name), spec.name_certainty)
    return guesses.zip_with(inferred, gender), inferred


def infer_gender(first_names: pl.Series, certainty: float = 0.9) -> pl.Series:
    """ "women" or "men" where that share of a name's bearers is one or the other, else null."""
    import nomquamgender  # loads 720,000 names

    model = nomquamgender.NBGC()

    def guess(name: str) -> str | None:
        female = model.get_pgf(name)[0]  # NaN for a name it lacks
        return "women" if female >= certainty else "men" if 1 - female >= certainty else None

    return each_distinct(first_names, guess, pl.String)
