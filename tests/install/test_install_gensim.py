import tarfile

import pytest

from wagegap.cli import install_gensim
from wagegap.errors import Refusal

SOURCE = {
    "setup.py": "    ('gensim._matutils', 'a.c'),\n    ('gensim.similarities.fastss', 'b.c'),\n",
    "gensim/similarities/__init__.py": "from .levenshtein import A\nfrom .docsim import B\n",
    "gensim/_matutils.c": "",
    "gensim/_matutils.pyx": "",
    "gensim/models/doc2vec_inner.cpp": "",
    "gensim/models/voidptr.h": "",
}


@pytest.fixture
def source(tmp_path):
    for name, text in SOURCE.items():
        path = tmp_path / "source" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path / "source"


def test_it_does_nothing_when_gensim_works(monkeypatch, capsys):
    pytest.importorskip("gensim")
    monkeypatch.setattr(install_gensim, "pip", lambda *_: pytest.fail("pip was called"))
    install_gensim.install()
    assert capsys.readouterr().out == "gensim already works.\n"


def test_a_gensim_that_cannot_be_imported_does_not_work(monkeypatch, tmp_path):
    (tmp_path / "gensim.py").write_text("import os; os._exit(3)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert not install_gensim.gensim_works()


def test_without_a_compiler_it_names_the_conda_route(monkeypatch):
    monkeypatch.setattr(install_gensim, "gensim_works", lambda: False)
    monkeypatch.setenv("CC", "no-such-cc -pthread")
    with pytest.raises(Refusal, match="Install no-such-cc, or .*conda env create"):
        install_gensim.install()


def test_a_source_package_with_another_hash_is_never_unpacked(monkeypatch, tmp_path, source, capfd):
    index, folder = tmp_path / "index", tmp_path / "work"
    index.mkdir()
    folder.mkdir()
    with tarfile.open(index / "gensim-4.4.0.tar.gz", "w:gz") as package:
        package.add(source, "gensim-4.4.0")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", index.as_uri())
    with pytest.raises(Refusal, match="wrong hash"):
        install_gensim.fetch_source(folder)
    assert "DO NOT MATCH THE HASHES" in capfd.readouterr().err
    assert not (folder / "gensim-4.4.0").exists()


def test_the_source_loses_its_generated_files_and_one_extension(source):
    install_gensim.mend_source(source)
    left = {path.name for path in source.rglob("*") if path.is_file()}
    assert left == {"setup.py", "__init__.py", "_matutils.pyx", "voidptr.h"}
    assert (source / "setup.py").read_text() == "    ('gensim._matutils', 'a.c'),\n"
    assert (source / "gensim/similarities/__init__.py").read_text() == "from .docsim import B\n"
