"""Time and memory at the paper's scale.

python tests/bench/scale.py paper       every notebook, on params/paper.yaml
python tests/bench/scale.py vacancies   preparation and one word2vec epoch, on 12M vacancies
python tests/bench/scale.py tenfold     each notebook, on the demo and on ten times its size
"""

import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryDirectory

import psutil

from wagegap.inputs.synthetic.spec import Synthetic
from wagegap.running.folder import RunFolder

TWELVE_MILLION = """
import sys, time
from wagegap.running import steps
from wagegap.running.folder import RunFolder
from wagegap.running.loading import load_params
from wagegap.running.study import Study

params = load_params("paper", {"synthetic.vacancies": 12_000_000, "word2vec_epochs": 1})
study, start = Study(params, RunFolder.of(sys.argv[1], "paper")), time.monotonic()
kept = steps.corpus(study).summary["vacancies"]["kept"]
print(f"generated and prepared {kept:,} vacancies after {time.monotonic() - start:.0f} s")
steps.embedding(study, "original")
print(f"trained both models for an epoch after {time.monotonic() - start:.0f} s")
"""


def watch(*arguments):
    """Runs Python, and prints its time and the peak memory of all its processes together."""
    start, peak = time.monotonic(), 0
    child = subprocess.Popen([sys.executable, *arguments])
    while child.poll() is None:
        with suppress(psutil.Error):  # a process may end while it is being read
            family = [parent := psutil.Process(child.pid), *parent.children(recursive=True)]
            peak = max(peak, sum(process.memory_full_info().pss for process in family))
        time.sleep(0.5)
    if child.returncode:
        sys.exit(child.returncode)
    print(f"{(time.monotonic() - start) / 60:.1f} minutes, {peak / 1e9:.1f} GB at most")


def run(name, out, *changes):
    watch("-m", "wagegap", "run", name, "--out", out, *(f"--set={change}" for change in changes))
    return RunFolder.of(out, name).read_record()["seconds"]


if __name__ == "__main__":
    with TemporaryDirectory(dir=".", prefix=".bench-") as scratch:
        if sys.argv[1] == "paper":
            print(run("paper", "."))
        elif sys.argv[1] == "vacancies":
            watch("-c", TWELVE_MILLION, scratch)
        else:
            sizes = Synthetic().model_dump(include={"resumes", "vacancies", "pool"})
            small = run("demo", f"{scratch}/1")
            large = run(
                "demo", f"{scratch}/10", *(f"synthetic.{k}={10 * n}" for k, n in sizes.items())
            )
            for stem, first in small.items():
                print(f"{stem:20} {first:6.1f} s {large[stem]:6.1f} s {large[stem] / first:5.1f}×")
