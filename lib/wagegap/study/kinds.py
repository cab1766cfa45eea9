"""The kinds of study. A study's kind chooses which notebooks run."""

FIRST = "01_data_prep"
AUDIT = "08_audit"
PAPER = (
    FIRST,
    "02_embeddings",
    "03_substitution",
    "04_adversarial",
    "05_evaluation",
    "06_salary_test",
    "06a_leace",
    "06b_blind",
    "07_closing_the_gap",
    AUDIT,
    "09_replication",
)
LOG = (FIRST, "07_closing_the_gap", AUDIT)
COMPARISONS = {"months": "09_months", "rankers": "09_rankers", "trial": "09_trial"}
NUMBERED = (*PAPER, *COMPARISONS.values())
"""Any other notebook is a researcher's own."""

# A notebook needs every earlier one, but for these.
NOT_NEEDED = {"04_adversarial": "03_substitution", "06_salary_test": "05_evaluation"}


def notebooks(logs: int, comparison: str) -> tuple[str, ...]:
    """The notebooks of a study with so many logs, in order."""
    if logs == 0:
        return PAPER
    if logs == 1:
        return LOG
    return (*LOG, COMPARISONS[comparison])
