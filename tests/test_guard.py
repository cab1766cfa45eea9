"""The guard on every write, and the one on text in CSV files."""

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wagegap import Refusal, export, guard


def write(path, text="rows", kind="pairs", **options):
    with guard.output(path, kind, **options) as draft:
        draft.write_text(text)


def test_we_replace_our_own_file_of_the_same_kind_and_no_other(tmp_path):
    target = tmp_path / "out.csv"
    write(target, "first")
    write(target, "second")
    assert target.read_text() == "second"
    with pytest.raises(Refusal, match="in the way"):
        write(target, kind="rerank")
    target.write_text("her edit")
    with pytest.raises(Refusal, match="in the way"):
        write(target)
    assert target.read_text() == "her edit"


def test_a_file_that_only_looks_like_ours_is_kept(tmp_path):
    write(tmp_path / "ours.csv", "id\n1~woman\n")
    (tmp_path / "hers.csv").write_text("id\n1~woman\n")
    with pytest.raises(Refusal, match="in the way"):
        write(tmp_path / "hers.csv")


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    with pytest.raises(Refusal), guard.output(tmp_path / "a.csv", "pairs") as draft:
        draft.write_text("ours")
        (tmp_path / "a.csv").write_text("hers")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["hers"]


@pytest.mark.parametrize("place", ["in/a.csv", "in", "in/*.csv"])
def test_nothing_is_written_among_the_inputs(tmp_path, place):
    with pytest.raises(Refusal, match="one of the inputs"):
        write(tmp_path / "in/a.csv", inputs=[tmp_path / place])


@pytest.mark.parametrize(
    "name", ["reports/a.csv", "reports/board/tables/a.csv", "x/../reports/a.csv"]
)
def test_private_rows_never_go_into_the_published_folder(name):
    with pytest.raises(Refusal, match="published"):
        write(name)
    write(name, public=True)


def test_nor_through_a_link_or_into_a_report_that_was_copied_elsewhere(tmp_path):
    (tmp_path / "site").mkdir()
    for name in ("study.json", "index.html"):
        (tmp_path / "site" / name).touch()
    (tmp_path / "link").symlink_to(tmp_path / "site")
    with pytest.raises(Refusal, match="published"):
        write(tmp_path / "link/a.csv")


def test_a_failure_leaves_the_old_file(tmp_path):
    write(tmp_path / "a.csv", "old")
    with pytest.raises(ZeroDivisionError), guard.output(tmp_path / "a.csv", "pairs") as draft:
        draft.write_text("half")
        raise ZeroDivisionError
    write(tmp_path / "a.csv", (tmp_path / "a.csv").read_text() + " and new")
    assert (tmp_path / "a.csv").read_text() == "old and new"


def guarded(text):
    return pl.select(export.guarded(pl.lit(text))).item()


@pytest.mark.parametrize("text", ["-10001", "-3.3", "+5%", "-1e-05", "a=b", "007"])
def test_numbers_and_plain_text_get_no_apostrophe(text):
    assert guarded(text) == text


@given(st.sampled_from(["=", "+", "-", "@", " =", "\t"]), st.text("abc(!|", min_size=1))
def test_what_a_spreadsheet_would_run_gets_one(start, rest):
    assert guarded(start + rest) == f"'{start}{rest}"


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_parts_become_one_table(tmp_path, name):
    parts = [pl.DataFrame({"id": ["x"], "n": [n]}) for n in range(3)]
    export.write_table(parts, tmp_path / name)
    read = pl.read_csv if name.endswith("csv") else pl.read_parquet
    assert read(tmp_path / name).equals(pl.concat(parts))
