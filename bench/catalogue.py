"""The rows of the benchmark, their sections and their goals."""
import os
import subprocess
from dataclasses import replace
from pathlib import Path
from typing import Iterator, NamedTuple

from programs import Cgns, Ior, Own, Program

# The speed against stock that is wanted for writing and reading. None stands for "within 10% of
# the limit".
GOALS: dict[str, tuple[int, int] | None] = {
    "deflate-1": (6, 3),
    "deflate-4": (4, 3),
    "deflate-6": (3, 3),
    "blosc-lz4": (2, 2),
    "blosc-small-chunks": (3, 3),
    "unfiltered-chunks": (2, 2),
    "contiguous": (2, 2),
    "slab": None,
    "groups": (10, 10),
    "append": (5, 5),
    "append-deflate": (20, 10),
    "points": (10, 10),
    "to-float-records": (2, 3),
}

# The workloads that are also run on these numbers of ranks.
OTHER_RANKS = {"deflate-4": (1, 3, 4), "contiguous": (1, 3, 4), "groups": (4,), "append": (4,)}

# The workloads that other libraries can do.
PEERS = {
    "PnetCDF": ("contiguous", "slab", "groups", "append"),
    "ADIOS2": ("blosc-lz4", "contiguous", "slab", "groups", "append"),
}

WITH_GOALS = "Workloads with goals"
COLLECTIVE = "Other collective workloads"
INDEPENDENT = "Independent transfers"
SERIAL = "Serial programs"
RANK_COUNTS = "Other rank counts"
CLIENTS = "Real clients"
SECTIONS = (WITH_GOALS, COLLECTIVE, INDEPENDENT, SERIAL, RANK_COUNTS, CLIENTS)


class Row(NamedTuple):
    name: str
    section: str
    program: Program
    lacking: str = ""  # The variable that must be set for the row to run.


def listing(*command: str | Path) -> list[list[str]]:
    lines = subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout
    return [line.split() for line in lines.splitlines()]


def setting(variable: str) -> tuple[Path, str]:
    """The path that a variable names, and the variable's name if it names none."""
    value = os.environ.get(variable)
    return Path(value or ".").absolute(), "" if value else variable


def own_rows(stock: Path, work: Path, ranks: int) -> Iterator[Row]:
    for name, kind in listing(work / "bench"):
        program = Own(stock, [work / "bench"], ranks if kind == "parallel" else 0, workload=name)
        if name in GOALS:
            yield Row(name, WITH_GOALS, program)
        elif kind == "serial":
            yield Row(name, SERIAL, program)
        else:
            yield Row(name, INDEPENDENT if name.endswith("-independent") else COLLECTIVE, program)
        for count in OTHER_RANKS.get(name, ()):
            yield Row(f"{name}@{count}", RANK_COUNTS, replace(program, ranks=count))


def client_rows(stock: Path, ranks: int) -> Iterator[Row]:
    script = Path(__file__).with_name("clients.py")
    for name, kind, settings in listing(stock / "bin/python", script):
        prefix, lacking = setting("PARALLEL_H5PY" if name.startswith("h5py-parallel") else "STOCK")
        command, count = [prefix / "bin/python", script], ranks if kind == "parallel" else 0
        program = Own(prefix, command, count, settings == "tunable", name, needs_mpirun=False)
        yield Row(name, CLIENTS, program, lacking)

    ior, lacking = setting("IOR")
    yield Row("ior", CLIENTS, Ior(stock, [ior, "-c"], ranks, transfer=1 << 20), lacking)
    yield Row("ior-independent", CLIENTS, Ior(stock, [ior], ranks, transfer=64 << 10), lacking)
    cgns, lacking = setting("CGNS_BENCHMARK")
    yield Row("cgns", CLIENTS, Cgns(stock, [cgns], ranks, tunable=False), lacking)


def all_rows(stock: Path, work: Path, ranks: int) -> list[Row]:
    def place(row: Row) -> tuple[int, int]:
        return SECTIONS.index(row.section), list(GOALS).index(row.name) if row.name in GOALS else 0

    return sorted([*own_rows(stock, work, ranks), *client_rows(stock, ranks)], key=place)
