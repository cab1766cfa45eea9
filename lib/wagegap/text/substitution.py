"""Two uses of the gendered word lists: the paper's substitution, and removal."""

import re
from collections.abc import Iterable, Mapping

from wagegap.text.lexicon import GENDERED, NAMES, NEUTRAL_TITLES, Substitution
from wagegap.text.words import Words

# A gendered job title keeps its skill under one name; any other gendered word goes.
NEUTRAL = dict.fromkeys([*GENDERED, *NAMES, *NAMES.values()], "") | NEUTRAL_TITLES


def neutralise(texts: Iterable[str]) -> list[str]:
    """The texts without gendered words, for a model that reads whole sentences."""
    return rewrite(texts, NEUTRAL)


def rewrite(texts: Iterable[str], replacements: Mapping[str, str]) -> list[str]:
    """The texts with these lower-case words replaced, and all else as it was."""
    word = re.compile(r"[^\W_]+")
    return [word.sub(lambda m: replacements.get(m[0].lower(), m[0]), text) for text in texts]


def terms(words: Words) -> Words:
    """Words with their gender removed and a plural "s" dropped, so "surgeons" meets "surgeon"."""
    kept = {word: NEUTRAL.get(word, word) for word in words.vocabulary}
    plural = re.compile(r"(?<=\w\w[^s])s$")
    return words.replace({word: plural.sub("", neutral) for word, neutral in kept.items()})


def replacements(table: Iterable[Substitution]) -> dict[str, str]:
    """A list like Table 4 as a mapping. "man" is in both languages: the first row wins."""
    pairs = [(word, neutral) for _, male, female, neutral in table for word in (male, *female)]
    return dict(reversed(pairs))
