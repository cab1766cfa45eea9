"""One of the methods beyond the paper, beside the paper's original."""

from collections.abc import Mapping

import pandas as pd

from wagegap import measures
from wagegap.measures import Assessment
from wagegap.report import paper_probes, paper_salary
from wagegap.report.exhibits import Exhibit, Table
from wagegap.report.wording import QUALITY, number, spans


def beside_the_original(
    method: str, assessment: Assessment, probed: Mapping[str, pd.DataFrame]
) -> list[Exhibit]:
    """A table of what leaks, the gaps and the match quality, and a sentence on the gap.

    Args:
        method: The method's name.
        assessment: Of it and of `original`.
        probed: The probes' scores for the two.
    """
    rows = {}
    if paper_probes.enough(probed["original"], assessment.min_cell):
        leakage = pd.DataFrame({name: measures.leakage(own) for name, own in probed.items()}).T
        rows["Gender AUC, linear probe"] = paper_probes.aucs(probed).loc["linear"].map(number)
        rows["Gender AUC, best probe"] = spans(leakage, "gender_auc", ".2f")
        rows["The same, within an industry"] = spans(leakage, "gender_auc_within", ".2f")

    tests = paper_salary.figures(assessment, ["original", method])
    quality = QUALITY[tests.loc["original", "quality_basis"]]
    rows["Gap, %"] = spans(tests)
    rows["Gap like for like, %"] = spans(tests, "gap_like")
    rows["Paired gap, %"] = spans(tests, "gap_paired")
    rows[quality] = tests["quality"].map(lambda share: number(share, ".0%"))
    rows["Level fit"] = tests["level_fit"].map(number)

    note = (
        "On validation résumés, with 95% intervals. An AUC of 0.5 is chance. Like for like "
        "compares women and men of the same industry and any controls. The paired gap is between "
        "the same résumés written as women's and as men's."
    )
    frame = pd.DataFrame(rows).T.rename_axis("measure")
    table = Table(method, f"The original, and {method}", frame, note=note)
    return [table, *paper_salary.findings(tests.loc[[method]])]
