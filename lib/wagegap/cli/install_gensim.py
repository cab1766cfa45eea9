"""Builds gensim for a Python that it has no wheel for. This module goes when gensim ships one.

pip alone fails on gensim's source package, whose C files were generated for an older Python.
"""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from importlib.util import find_spec
from pathlib import Path

from wagegap.errors import Refusal

VERSION = "4.4.0"
SHA256 = "a3f5b626da5518e79a479140361c663089fe7998df8ba52d56e1ded71ac5bdf5"
CONDA = "use conda-forge's build of gensim: conda env create -f environment.yml"


def install() -> None:
    """Installs gensim beside wagegap, unless it already works there."""
    if gensim_works():
        print("gensim already works.")
        return
    if compiler := missing_compiler():
        raise Refusal(f"Building gensim needs a compiler. Install {compiler}, or {CONDA}")
    if not find_spec("pip"):
        raise Refusal("Building gensim needs pip. Add it with: python -m ensurepip")
    with tempfile.TemporaryDirectory() as folder:
        print(f"Fetching the source of gensim {VERSION} …", flush=True)
        source = fetch_source(Path(folder))
        mend_source(source)
        print("Building it, which takes about a minute …", flush=True)
        if not pip("install", str(source)) or not gensim_works():
            raise Refusal(f"gensim could not be built. Install a C++ compiler, or {CONDA}")
    print(f"gensim {VERSION} is installed.")


def gensim_works() -> bool:
    """Asks another process, which a build for the wrong Python or NumPy may crash."""
    command = [sys.executable, "-P", "-c", "from gensim.models import Word2Vec"]
    return subprocess.run(command, capture_output=True).returncode == 0


def missing_compiler() -> str | None:
    """The C or C++ compiler that the build would call, if it is not there.

    Python names none on Windows, where only the build itself can tell.
    """
    for variable in ("CC", "CXX"):
        command = os.environ.get(variable) or sysconfig.get_config_var(variable)
        if command and not shutil.which(program := shlex.split(command)[0]):
            return program
    return None


def pip(*arguments: str) -> bool:
    """Whether pip succeeded. Going through it keeps the user's index, proxy and certificates."""
    return subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments]).returncode == 0


def fetch_source(folder: Path) -> Path:
    """Unpacks the source package into `folder`. pip checks its hash before any of it runs."""
    pinned = folder / "requirements.txt"
    pinned.write_text(f"gensim=={VERSION} --hash=sha256:{SHA256}\n")
    options = ["--no-deps", "--no-binary=gensim", "--require-hashes"]
    if not pip("download", *options, f"--requirement={pinned}", f"--dest={folder}"):
        raise Refusal("gensim's source could not be fetched, or has the wrong hash. See above.")
    with tarfile.open(folder / f"gensim-{VERSION}.tar.gz") as package:
        package.extractall(folder, filter="data")
    return folder / f"gensim-{VERSION}"


def mend_source(source: Path) -> None:
    """Removes the generated C and C++ files, so that Cython writes them anew."""
    for generated in [*source.rglob("*.c"), *source.rglob("*.cpp")]:
        generated.unlink()
    # The Cython source of this extension is not shipped. Only edit distances need it.
    _remove_lines(source / "setup.py", "gensim.similarities.fastss")
    _remove_lines(source / "gensim/similarities/__init__.py", "from .levenshtein import")


def _remove_lines(path: Path, containing: str) -> None:
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    path.write_text("".join(line for line in lines if containing not in line), encoding="utf-8")
