"""Starting the test programs, alone or under mpirun."""

import os
import shlex
import subprocess
import sys

PROGRAM = sys.argv.pop(1)
MPIRUN = shlex.split(os.environ["MPIRUN"])
SPREAD = {"TUTTI_RANKS_PER_HOST": "1"}


def command(name: str, ranks: int = 0) -> list[str]:
    """With no ranks, the program runs without MPI."""
    return ([*MPIRUN, "-n", str(ranks)] if ranks else []) + [PROGRAM, name]


def run(words: list[str], **settings: str) -> str:
    """Gives what the job printed on stderr. It must succeed."""
    limited = ["timeout", "--kill-after=5", "100", *words]
    job = subprocess.run(
        limited,
        env={**os.environ, **settings},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert job.returncode == 0, f"{words} ended with {job.returncode}:\n{job.stderr}"
    return job.stderr


def stock_dump(*options: str) -> str:
    return subprocess.check_output(
        [os.environ["STOCK_H5DUMP"], *options, "out.h5"], text=True, errors="replace"
    )
