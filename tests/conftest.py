"""What all tests share. None of them sees the user's home folder or starts in the checkout."""

import os
import shutil
import tempfile
from pathlib import Path
from urllib.request import urlopen

import pytest
from hypothesis import settings
from hypothesis.configuration import set_hypothesis_home_dir

settings.register_profile("quick", max_examples=50, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

# Each of these leads a library to a folder outside the home.
OTHER_FOLDERS = (
    "HF_HOME",
    "HF_HUB_CACHE",
    "IPYTHONDIR",
    "JUPYTER_CONFIG_DIR",
    "JUPYTER_DATA_DIR",
    "JUPYTER_PATH",
    "JUPYTER_RUNTIME_DIR",
    "MPLCONFIGDIR",
    "SENTENCE_TRANSFORMERS_HOME",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
)


def pytest_configure(config):
    """Not a fixture, as libraries read these when the test modules import them."""
    home = tempfile.mkdtemp(prefix="wagegap-home-")
    config.add_cleanup(lambda: shutil.rmtree(home, ignore_errors=True))
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        os.environ[name] = home
    for name in OTHER_FOLDERS:
        os.environ.pop(name, None)
    os.environ["MPLBACKEND"] = "agg"
    set_hypothesis_home_dir(Path(home, "hypothesis"))


@pytest.fixture(autouse=True, scope="session")
def session_folder(tmp_path_factory):
    """The working folder of fixtures that outlive one test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("cwd"))
        yield


@pytest.fixture(autouse=True)
def working_folder(tmp_path_factory, monkeypatch):
    """An empty working folder for each test, apart from its `tmp_path`."""
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))


@pytest.fixture(scope="session")
def shared():
    """The real sample, which is kept beside the project and never in it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the real sample is not at ../shared/data")
    return folder


@pytest.fixture(scope="session")
def hub_model():
    """Gives the name of a sentence model, or skips the test if the hub cannot supply it."""
    pytest.importorskip("sentence_transformers")
    from huggingface_hub import hf_hub_url

    def available(name="sentence-transformers/all-MiniLM-L6-v2"):
        try:  # the hub's own client would retry for minutes
            urlopen(hf_hub_url(name, "config.json"), timeout=30).close()
        except OSError as error:
            pytest.skip(f"{name} cannot be fetched from the model hub: {error}")
        return name

    return available
