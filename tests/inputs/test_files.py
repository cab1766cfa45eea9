import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
import yaml

from wagegap.errors import Refusal
from wagegap.inputs.readers.files import locate
from wagegap.inputs.spec import File, ResumeFile, VacancyFile
from wagegap.study.loading import fetched, validate

PARAMS = Path(__file__).parents[2] / "params"
TABLE = pd.DataFrame(
    {"id": ["007", "8"], "job title": ['Café, "chef"', "Welder\nMIG"], "rate": [15.5, 20.125]}
)
CSV = TABLE.to_csv(index=False)
KEYS = {"columns": {"id": "id", "title": "job title", "pay_min": "rate"}, "pay_period": "hour"}


def workbook(path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"notes": ["none"]}).to_excel(book, sheet_name="Read me")
        TABLE.to_excel(book, sheet_name="Jobs", startrow=2, startcol=1, index=False)


FORMS = {
    "plain.csv": CSV.encode(),
    "marked.CSV": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "dutch.csv": TABLE.to_csv(index=False, sep=";", decimal=",").encode(),
    "tabs.tsv": TABLE.to_csv(index=False, sep="\t").encode(),
    "titled.csv": f'"Open" jobs, by id\n\n{CSV}\n,,\n  \n'.encode(),
    "header.csv": CSV.replace("id,job title,rate", " ID,Job_Title ,RATE").encode(),
    "zipped.csv.gz": gzip.compress(CSV.encode()),
    "list.json": TABLE.to_json(orient="records").encode(),
    "envelope.json": json.dumps({"n": 2, "jobs": TABLE.to_dict("records")}).encode(),
    "lines.jsonl.gz": gzip.compress(TABLE.to_json(orient="records", lines=True).encode()),
    "table.parquet": TABLE.to_parquet(),
    "book.xlsx": workbook,
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_reads_the_same(study, tmp_path, name):
    path, form = tmp_path / name, FORMS[name]
    form(path) if callable(form) else path.write_bytes(form)
    before = path.read_bytes()
    pool = study(v={"path": str(path), **KEYS}).pool
    expected = [["007", 'Café, "chef"', 15.5], ["8", "Welder MIG", 20.125]]
    assert pool[["id", "text", "pay"]].to_numpy().tolist() == expected
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"\n\n", "is empty"),
        ("a.csv", b"id,job title,rate\n", "has no rows"),
        ("a.csv", b"id;role;rate\n1;x;2", "no column 'job title'. Its columns are: id, role, rate"),
        ("a.csv", b"id,id,job title,rate\n", "more than one column"),
        ("a.csv", CSV.encode("cp1252"), "`encoding`"),
        ("a.csv", CSV.encode("utf-16"), "`encoding`"),
        ("a.csv", b"id,job title,rate\n1,secret,chef,20\n", "row 2: 4 cells"),
        ("a.csv", b'id,rate,job title\n1,20,"secret\n2,20,chef\n', "quotation mark"),
        ("a.csv", b"id,job title,rate\n1,x,20\n2,y,20 to 30\n", "'rate', row 3: .*`pay`"),
        ("a.csv.gz", gzip.compress(CSV.encode())[:-9], "cannot be read"),
        ("a.parquet", TABLE.to_parquet()[:-9], "cannot be read"),
        ("a.xlsx", b"not a workbook", "cannot be read"),
        ("a.jsonl", b'{"id": 1}\n{"secret', "line 2: not valid JSON"),
        ("a.csv", b"1,a secret that runs to a good many words,20\n", "no header"),
        ("a.pdf", b"%PDF", "must end in"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_by_name(study, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Refusal, match=message) as refusal:
        study(v={"path": str(tmp_path / name), **KEYS})
    assert name in str(refusal.value) and "secret" not in str(refusal.value)


def test_a_stated_encoding(study, tmp_path):
    (tmp_path / "a.csv").write_bytes(CSV.encode("utf-16"))
    pool = study(v={"path": str(tmp_path / "a.csv"), "encoding": "utf-16", **KEYS}).pool
    assert pool["title"][0].startswith("Café")


@pytest.mark.parametrize("ending", ["json", "parquet"])
def test_dotted_paths(study, tmp_path, ending):
    records = pd.DataFrame({"salary": [{"value": {"min": 20}}, {"value": {"max": 30}}]})
    path = tmp_path / f"nested.{ending}"
    records.to_json(path, orient="records") if ending == "json" else records.to_parquet(path)
    columns = {"pay_min": "salary.value.min", "pay_max": "salary.value.max"}
    pool = study(v={"path": str(path), "columns": columns, "pay_period": "hour"}).pool
    assert pool["pay"].tolist() == [20, 30]


def test_folders_and_globs_in_natural_order(tmp_path):
    for name in ["part-10.csv", "part-2.csv", "_SUCCESS", ".hidden.csv", "~$lock.xlsx", "a.md"]:
        (tmp_path / name).touch()
    for path in [str(tmp_path), f"{tmp_path}/part-*", [str(tmp_path)] * 2]:
        assert [p.name for p in locate(File(path=path))] == ["part-2.csv", "part-10.csv"]
    with pytest.raises(Refusal, match="no data file"):
        locate(File(path=f"{tmp_path}/*.parquet"))


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    site = SimpleNamespace(files={}, requests=0, interrupt=False)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.requests += 1
            body = site.files.get(self.path)
            if body is None:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if site.interrupt else body)

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        site.address = f"http://127.0.0.1:{http.server_port}"
        yield site
        http.shutdown()


def test_a_download_is_cached_only_when_whole(server):
    spec = File(path=f"{server.address}/jobs.csv?token=secret")
    with pytest.raises(Refusal, match="404") as refusal:
        locate(spec)
    assert "secret" not in str(refusal.value)
    server.files["/jobs.csv?token=secret"], server.interrupt = CSV.encode(), True
    with pytest.raises(Refusal, match="download failed"):
        locate(spec)
    server.interrupt = False
    assert locate(spec)[0].read_bytes() == locate(spec)[0].read_bytes() == CSV.encode()
    assert server.requests == 3


@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n"])
def test_a_token_goes_no_further_than_the_download(server, study, content):
    server.files["/jobs.csv?token=secret"] = content
    vacancies = {"path": f"{server.address}/jobs.csv?token=secret", **KEYS}
    params = validate({"resumes": {"path": "r.csv"}, "vacancies": vacancies})
    assert server.requests == 0 and "secret" not in params.vacancies.label
    params = fetched(params)
    with pytest.raises(Refusal, match=r"jobs\.csv (is empty|has no column)") as refusal:
        study(v=params.vacancies.model_dump())
    assert "secret" not in str(refusal.value) + params.model_dump_json()  # what a run records


def test_a_dataset_address(tmp_path, monkeypatch):
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path)
    (tmp_path / "careers").mkdir()
    for name in ("seekers", "vacancies"):
        (tmp_path / f"careers/{name}.parquet").touch()
    assert locate(File(path="dataset://careers/seekers")) == [tmp_path / "careers/seekers.parquet"]


def test_other_schemes_are_refused(server):
    with pytest.raises(Refusal, match="only https"):
        locate(File(path=server.address.replace("http", "ftp") + "/jobs.csv"))


def test_the_public_study_on_files_of_its_layout(server, study):
    params = yaml.safe_load((PARAMS / "public.yaml").read_text(encoding="utf-8"))
    bios = pd.DataFrame({"hard_text": ["He", "She"], "profession": [0, 27], "gender": [0, 1]})
    job = {"Job ID": 1, "Agency": "PARKS", "Business Title": "Ranger", "Job Description": "Parks"}
    job |= {"Minimum Qual Requirements": "walks", "Preferred Skills": None}
    job |= {"Salary Range From": 36400, "Salary Range To": 72800, "Salary Frequency": "Annual"}

    def serve(address, content):
        path = "/" + address.split("/", 3)[3]
        server.files[path] = content
        return server.address + path

    r, v = params["resumes"], params["vacancies"]
    r["path"] = [serve(address, bios.to_parquet()) for address in r["path"]]
    v["path"] = serve(v["path"], pd.DataFrame([job, job]).to_csv(index=False).encode())
    corpus = study(r=r, v=v)
    assert corpus.seekers["gender"].tolist() == ["men", "women"] * 3
    assert corpus.industries == ["accountant", "yoga_teacher"]
    assert corpus.pool[["text", "pay"]].to_numpy().tolist() == [["Ranger walks", 30]]


def test_the_template_holds_valid_keys():
    params = yaml.safe_load((PARAMS / "your-data.yaml").read_text(encoding="utf-8"))
    assert ResumeFile(**params["resumes"]) and VacancyFile(**params["vacancies"])
