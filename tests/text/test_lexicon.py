from importlib.resources import files

import pytest
import yaml

from wagegap.text.lexicon import GENDERED, NEUTRAL_TITLES, SWAPS, TABLE4

ASSOCIATIONS = yaml.safe_load((files("wagegap.text") / "associations.yaml").read_text("utf-8"))
REPLACED = {word for _, male, female, _ in TABLE4 for word in (male, *female)}


def test_table4_is_as_printed():
    assert [language for language, *_ in TABLE4] == ["en"] * 6 + ["nl"] * 5
    assert ("nl", "hij", ("zij", "ze"), "u") in TABLE4
    assert "her" not in REPLACED  # the paper's text has it, its table does not


@pytest.mark.parametrize(
    ("text", "swapped"),
    [
        ("she is a waitress like her mother", "he is a waiter like his father"),
        ("mr smith and his son", "ms smith and her daughter"),
        ("zij is verpleegster net als haar zus", "hij is verpleger net als zijn broer"),
        ("wij zijn open", "wij zijn open"),
        ("a journalist and host", "a journalist and host"),
    ],
)
def test_swaps(text, swapped):
    assert " ".join(SWAPS.get(word, word) for word in text.split()) == swapped


def test_gendered_words_are_complete_single_and_lower_case():
    assert {*SWAPS, *SWAPS.values(), *REPLACED, "maternity", "zwangerschapsverlof"} <= GENDERED
    assert all(word.isalpha() and word.islower() for word in GENDERED)


def test_a_swap_never_changes_a_neutral_title():
    assert NEUTRAL_TITLES["waitress"] == NEUTRAL_TITLES["waiter"] == "waiter"
    assert all(NEUTRAL_TITLES.get(a) == NEUTRAL_TITLES.get(b) for a, b in SWAPS.items())
    assert all(NEUTRAL_TITLES[title] == title for title in NEUTRAL_TITLES.values())


@pytest.mark.parametrize("language", ["en", "nl"])
def test_association_lists(language):
    lists = ASSOCIATIONS[language]
    for words in lists["female"], lists["male"]:
        assert set(words) <= GENDERED
        assert len(set(words) - REPLACED) >= 4
    assert len(lists["tests"]) == 3
    for test in lists["tests"]:
        assert 8 <= len(test["x"]) == len(test["y"]) <= 12
        assert len({*test["x"], *test["y"]} - GENDERED) == 2 * len(test["x"])
