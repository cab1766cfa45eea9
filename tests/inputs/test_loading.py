import pytest

from wagegap.errors import Refusal
from wagegap.study.loading import assignments, load_params

STUDY = """resumes: {path: r.csv, where: {branch: 010, code: 10.10}}
vacancies: {path: v.csv}
recommendations: [{name: A, path: a.csv}, {name: B, path: b.csv}]
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "2023").mkdir()
    (tmp_path / "2023/audit.yaml").write_text(STUDY)
    (tmp_path / "2023/r.csv").touch()
    return lambda *texts: load_params("2023/audit.yaml", assignments(texts), tmp_path)


def test_codes_stay_as_written_and_lists_take_overrides(load, tmp_path):
    params = load("recommendations.1.path=c.csv", "tolerance=1.50")
    assert params.resumes.where == {"branch": "010", "code": "10.10"} and params.tolerance == 1.5
    paths = [str(tmp_path / "2023/a.csv"), str(tmp_path / "c.csv")]
    assert [log.path for log in params.recommendations] == paths
    with pytest.raises(Refusal, match=r"^Unknown parameter recommendations\.0\.pth\. .* path\?$"):
        load("recommendations.0.pth=x")


def test_two_folders_are_not_mixed(load, tmp_path):
    (tmp_path / "a.csv").touch()
    with pytest.raises(Refusal, match="one folder"):
        load()


def test_no_message_holds_a_secret(load):
    with pytest.raises(Refusal, match=r"127\.0\.0\.1/r\.csv") as refusal:
        load("resumes=http://me:secret@127.0.0.1/r.csv?token=secret")
    assert "secret" not in str(refusal.value)
