import pytest

from wagegap.errors import Refusal
from wagegap.inputs.log import read_log
from wagegap.inputs.spec import LogFile

PAY = "€ 20 per uur"


@pytest.fixture
def read(study, side):
    jobs = {"id": [*"wxyz"], "pay": [PAY, PAY, "none", PAY], "level": [1, 1, 1, 2]}
    corpus = study({"id": [1, 2], "gender": ["F", "M"]}, jobs, pool={"where": {"level": 1}})

    def run(people, jobs, columns=None, pairs=None, ordered=True, **more):
        rows = {"resume_id": list(people), "vacancy_id": list(jobs), **more}
        spec = {"path": side("log.csv", rows)["path"], "columns": columns or {}}
        spec["pairs"] = side("pairs.csv", pairs).get("path")
        return read_log(LogFile(**spec), corpus, ordered)

    return run


def test_unusable_vacancies_keep_their_places_and_are_counted(read):
    log = read("21111123", "xwyxwz?w", rank=[1, 9, 1, 2, 10, 3, 2, 1])
    assert log.lists.to_dict("list") == {
        "seeker": [0, 0, 0, 0, 1, 1],
        "rank": [1, 2, 3, 4, 1, 2],
        "vacancy": [2, 1, -1, 0, 1, -1],
    }
    assert log.ledger.T.to_dict("list") == {
        "kept": [2, 1, 0],
        "unknown résumé id": [0, 0, 1],
        "vacancy without pay": [1, 0, 0],
        "vacancy outside the pool": [1, 0, 0],
        "unknown vacancy id": [0, 1, 0],
        "duplicate": [1, 0, 0],
    }


def test_file_order_scores_sessions_and_float_ids(read):
    assert read([1.0, 1.0], "xw").lists["vacancy"].tolist() == [1, 0]
    assert read("11", "wx", score=[0.1, 0.9]).lists["vacancy"].tolist() == [1, 0]
    lists = read("11", "wx", rank=1, session=[10, 9]).lists
    assert lists[["session", "rank", "vacancy"]].to_numpy().tolist() == [[0, 1, 1], [1, 1, 0]]


def test_a_paired_log(read):
    log = read(["1~woman", "1~man", "2~man"], "wxx")
    assert [side["vacancy"].tolist() for side in log.pairs] == [[0, -1], [1, 1]]
    assert log.lists["vacancy"].tolist() == [0, 1]


def test_pairs_in_a_file_of_their_own(read):
    log = read("12", "ww", pairs={"resume_id": ["2~man", "2~woman"], "vacancy_id": [*"xw"]})
    assert [side.to_numpy().tolist() for side in log.pairs] == [[[1, 1, 0]], [[1, 1, 1]]]
    assert log.lists["vacancy"].tolist() == [0, 0]
    assert log.ledger.sum(axis=1).to_dict() == {"kept": 2, "for the paired test": 2}
    with pytest.raises(Refusal, match="both ID~woman and ID~man"):
        read("12", "ww", pairs={"resume_id": ["2"], "vacancy_id": ["x"]})


def test_applications_need_no_order(read):
    log = read("12111", "xwywx", ordered=False, rank=0.5, date=[*"abcde"])
    assert log.lists[["seeker", "vacancy"]].to_numpy().tolist() == [[0, 1], [0, 2], [0, 0], [1, 0]]
    assert log.ledger["women"].to_dict() == {"kept": 2, "vacancy without pay": 1, "duplicate": 1}


@pytest.mark.parametrize(
    "people, more, message",
    [
        ("11", {"rank": [0.9, 0.1]}, "seems to hold scores"),
        ("11", {"rank": 1}, "share a rank"),
        ("11", {"position": [2, 1]}, "order may be in one of: position"),
        ("11", {"score": [2, 1], "date": ["a", "b"]}, "several lists"),
        ("ab", {}, "no row can be used.*'a', 'b'.*'1', '2'"),
    ],
)
def test_doubt_is_refused(read, people, more, message):
    with pytest.raises(Refusal, match=message):
        read(people, "wx", **more)


def test_sessions_are_numbered_by_their_dates(read):
    log = read("11", "wx", rank=1, session=["04.03.2025", "13.02.2025"])
    assert log.sessions == ["13.02.2025", "04.03.2025"] and log.lists["vacancy"].tolist() == [1, 0]
