import json

import matplotlib as mpl
import pandas as pd
import pytest

from wagegap import Refusal
from wagegap.report import style
from wagegap.report.exhibits import Finding, Report, Table, file_name

FRAME = pd.DataFrame({"gap": [1.5, -3.3]}, pd.Index(["TF-IDF", "LSA (20 dims)"], name="method"))


def test_a_csv_keeps_its_note_and_the_studys_name(tmp_path):
    Report(tmp_path, "March", synthetic=True).table("t", "Gaps", FRAME, note="In per cent.")
    assert pd.read_csv(tmp_path / "tables/t.csv").to_dict("list") == {
        "method": ["TF-IDF", "LSA (20 dims)"],
        "gap": [1.5, -3.3],
        "data": ["synthetic"] * 2,
        "study": ["March"] * 2,
        "note": ["Gaps. In per cent."] * 2,
    }


def test_a_tables_own_note_column_is_kept(tmp_path):
    Report(tmp_path, "s", False).table("t", "Gaps", FRAME.assign(note="mine"))
    stored = pd.read_csv(tmp_path / "tables/t.csv")
    assert stored.loc[0, ["note", "table_note"]].tolist() == ["mine", "Gaps."]


def test_any_text_names_a_file_of_its_own_inside_the_folder(tmp_path):
    names = ["../up", "a/b", "a_b", "A_B", "a b", "", "con", "看护", "x" * 300, "x" * 301]
    report = Report(tmp_path / "report", "s", False)
    for name in names:
        report.table(name, "Gaps", FRAME)
    written = list(tmp_path.rglob("*.csv"))
    assert {path.parent for path in written} == {tmp_path / "report/tables"}
    assert len({path.name.lower() for path in written}) == len(names)
    assert file_name("table1_published") == "table1_published"


def test_each_exhibit_is_kept_as_plain_data(tmp_path):
    report = Report(tmp_path, "s", False)
    report.show([Finding("<b>", kind="warning"), None], Table("t", "Gaps", FRAME))
    style.axes(2).plot([1, 2])
    report.figure("line", "A line", FRAME, "A note.")
    warning, table, chart = json.loads(json.dumps(report.shown))
    assert warning["kind"] == "warning" and "&lt;b&gt;" in warning["html"]
    assert "TF-IDF" in table["html"]
    assert (chart["note"], chart["width"]) == ("A note.", 483)
    for path in [*table["files"].values(), *chart["files"].values()]:
        assert (tmp_path / path).stat().st_size


@pytest.mark.parametrize("column", ["id", "text", "seeker"])
def test_personal_rows_are_refused(tmp_path, column):
    with pytest.raises(Refusal, match="Only aggregates"):
        Report(tmp_path, "s", False).table("t", "", pd.DataFrame({column: [1]}))
    assert not list(tmp_path.iterdir())


def test_a_readers_own_plot_gives_women_and_men_their_colours():
    import seaborn as sns

    gender = pd.Categorical(["men", "women"], ["women", "men"])
    with mpl.rc_context():
        style.use()
        ax = sns.scatterplot(x=[1, 2], y=[1, 2], hue=gender, ax=style.axes(2))
    drawn = [mpl.colors.to_hex(colour) for colour in ax.collections[0].get_facecolors()]
    assert drawn == [style.GENDERS["men"], style.GENDERS["women"]]
