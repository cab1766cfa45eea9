"""Time and memory at the paper's size:  python tests/bench/scale.py [PARAMS] [--set KEY=VALUE]"""

import subprocess
import sys
import time
from contextlib import suppress

import psutil


def watch(*arguments, folder=None, quiet=True):
    """Runs Python, and gives its seconds and the peak memory of all its processes, in GB."""
    start = time.monotonic()
    peak = 0
    output = subprocess.DEVNULL if quiet else None
    call = [sys.executable, *map(str, arguments)]
    child = subprocess.Popen(call, cwd=folder, stdout=output, stderr=output)
    while child.poll() is None:
        with suppress(psutil.Error):  # a process may end while it is being read
            family = [parent := psutil.Process(child.pid), *parent.children(recursive=True)]
            peak = max(peak, sum(process.memory_full_info().pss for process in family))
        with suppress(subprocess.TimeoutExpired):
            child.wait(0.3)
    if child.returncode:
        sys.exit(f"{call} failed")
    return time.monotonic() - start, peak / 1e9


if __name__ == "__main__":
    seconds, memory = watch("-m", "wagegap", "run", *(sys.argv[1:] or ["paper"]), quiet=False)
    print(f"{seconds / 60:.1f} minutes, {memory:.1f} GB at most")
