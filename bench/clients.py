"""Times real clients on whichever HDF5 it is run on. Its arguments and output are those of main.c.

Its list of workloads also says which are "tunable": the others choose their own settings.
"""
import os
import signal
import subprocess
import sys
import time
from typing import Any, Callable, NamedTuple

import h5py  # type: ignore
import numpy  # type: ignore

SCALE = float(os.environ.get("BENCH_SCALE", "1"))
RANK = int(os.environ.get("OMPI_COMM_WORLD_RANK", "0"))
RANKS = int(os.environ.get("OMPI_COMM_WORLD_SIZE", "1"))
TUNED = sys.argv[1:2] == ["tuned"]
FILE_OPTIONS = {"libver": "latest"} if TUNED else {}
NO_FILL = {"fill_time": "never"} if TUNED else {}
DEFLATE = {"compression": "gzip", "shuffle": True}


class Work(NamedTuple):
    """`read` gives back what `write` was given."""

    prepare: Callable[[], Any]
    write: Callable[[str, Any], Any]
    read: Callable[[str], Any]
    parallel: bool = False
    tunable: bool = True


def scaled(count: int) -> int:
    return max(1, int(count * SCALE))


SHAPE = (max(RANKS, scaled(256)), 256, 256)
CHUNK = (min(64, SHAPE[0]), 64, 64)
PLANES = slice(SHAPE[0] * RANK // RANKS, SHAPE[0] * (RANK + 1) // RANKS)
VECTORS = (scaled(20), 200_000)
SOURCE = "source.h5"


def field() -> Any:
    """This rank's planes of 64 MiB of floats: a wave with noise in the low bits."""
    y, x = numpy.ogrid[: SHAPE[1], : SHAPE[2]]
    wave = 300 + 20 * numpy.cos(0.017 * y) * numpy.sin(0.02 * x)
    noise = numpy.random.default_rng(RANK)
    values = numpy.empty((PLANES.stop - PLANES.start, *wave.shape), "f4")
    for z, plane in enumerate(values, PLANES.start):
        plane[...] = wave + 10 * numpy.sin(0.015 * z) + 0.1 * noise.random(wave.shape)
    return values


def array_writer(**options: Any) -> Callable[[str, Any], None]:
    def write(path: str, values: Any) -> None:
        with h5py.File(path, "w", **FILE_OPTIONS) as file:
            file.create_dataset("values", data=values, **options)

    return write


def read_array(path: str) -> Any:
    with h5py.File(path) as file:
        return file["values"][...]


def write_planes(path: str, values: Any) -> None:
    with h5py.File(path, "w", **FILE_OPTIONS) as file:
        dataset = file.create_dataset("values", SHAPE, "f4", chunks=True, **DEFLATE, **NO_FILL)
        for index, plane in enumerate(values):
            dataset[index] = plane


def read_planes(path: str) -> Any:
    with h5py.File(path) as file:
        return numpy.stack(list(file["values"]))


def write_groups(path: str, values: Any) -> None:
    with h5py.File(path, "w", **FILE_OPTIONS) as file:
        for index, row in enumerate(values):
            group = file.create_group(f"record{index:06}")
            group.attrs["first"] = row[0]
            group["rest"] = row[1:]


def read_groups(path: str) -> Any:
    with h5py.File(path) as file:
        return [[group.attrs["first"], *group["rest"][...]] for group in file.values()]


def world() -> Any:
    from mpi4py import MPI  # type: ignore

    return MPI.COMM_WORLD


def share_writer(**options: Any) -> Callable[[str, Any], None]:
    def write(path: str, values: Any) -> None:
        with h5py.File(path, "w", driver="mpio", comm=world(), **FILE_OPTIONS) as file:
            dataset = file.create_dataset("values", SHAPE, "f4", **options, **NO_FILL)
            with dataset.collective:
                dataset[PLANES] = values

    return write


def read_share(path: str) -> Any:
    with h5py.File(path, driver="mpio", comm=world()) as file:
        dataset = file["values"]
        with dataset.collective:
            return dataset[PLANES]


def field_in_source() -> Any:
    values = field()
    array_writer()(SOURCE, values)
    return values


def nccopy(path: str, _: Any) -> None:
    program = os.path.join(sys.prefix, "bin", "nccopy")
    options = ["-k", "nc4", "-d", "4", "-s", "-c", "values:%d,%d,%d" % CHUNK]
    subprocess.run([program, *options, SOURCE, path], check=True)


def repack(path: str, _: Any) -> None:
    tutti = os.environ.get("BENCH_TUTTI")
    program = [tutti, "repack"] if tutti else [os.path.join(sys.prefix, "bin", "h5repack")]
    options = ["-f", "SHUF", "-f", "GZIP=4", "-l", "CHUNK=%dx%dx%d" % CHUNK]
    subprocess.run([*program, *options, SOURCE, path], check=True)


def move_vectors(path: str, mode: str, values: Any) -> Any:
    """Each row is this rank's part of one PETSc vector."""
    from petsc4py import PETSc  # type: ignore

    viewer = PETSc.ViewerHDF5().create(path, mode)
    for index, row in enumerate(values):
        vector = PETSc.Vec().createWithArray(row, size=(len(row), None))
        vector.setName(f"step{index}")
        if mode == "w":
            viewer.view(vector)
        else:
            row[:] = vector.load(viewer).getArray()
    viewer.destroy()
    return values


def colours() -> Any:
    kind = h5py.enum_dtype({"red": 0, "green": 1, "blue": 2}, "i4")
    return (numpy.arange(scaled(10_000_000), dtype="i4") % 3).view(kind)


WORKS = {
    "h5py-contiguous": Work(field, array_writer(**NO_FILL), read_array),
    "h5py-deflate": Work(field, array_writer(**DEFLATE, **NO_FILL), read_array),
    "h5py-deflate-planes": Work(field, write_planes, read_planes),
    "h5py-enum": Work(colours, array_writer(**NO_FILL), read_array),
    "h5py-strings": Work(
        lambda: numpy.array([b"string %d" % i for i in range(scaled(300_000))], dtype=object),
        array_writer(dtype=h5py.string_dtype()),
        read_array,
    ),
    "h5py-groups": Work(
        lambda: numpy.arange(8.0 * scaled(2000)).reshape(-1, 8), write_groups, read_groups
    ),
    "h5py-parallel": Work(field, share_writer(), read_share, parallel=True),
    "h5py-parallel-deflate": Work(
        field, share_writer(chunks=CHUNK, **DEFLATE), read_share, parallel=True
    ),
    "nccopy-deflate": Work(field_in_source, nccopy, read_array, tunable=False),
    "repack-deflate": Work(field_in_source, repack, read_array, tunable=False),
    "petsc-vectors": Work(
        lambda: numpy.random.default_rng(RANK).random(VECTORS),
        lambda path, values: move_vectors(path, "w", values),
        lambda path: move_vectors(path, "r", numpy.zeros(VECTORS)),
        parallel=True,
        tunable=False,
    ),
}


class Trial:
    """Keeps to the rules and the output of trial.c."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self.values = work.prepare()

    def clock(self) -> float:
        if self.work.parallel:
            world().Barrier()
        return time.perf_counter()

    def time_call(self, name: str, call: Callable[[], Any]) -> tuple[float, Any]:
        if RANK == 0:
            print("begin", name, flush=True)
            signal.alarm(int(os.environ.get("BENCH_LIMIT", "0")))
        started = self.clock()
        result = call()
        seconds = self.clock() - started
        signal.alarm(0)
        if RANK == 0:
            print(name, seconds, flush=True)
        return world().bcast(seconds) if self.work.parallel else seconds, result

    def write(self, path: str) -> float:
        if RANK == 0 and os.path.exists(path):
            os.remove(path)
        return self.time_call("write", lambda: self.work.write(path, self.values))[0]

    def read(self, path: str) -> float:
        seconds, found = self.time_call("read", lambda: self.work.read(path))
        if not numpy.array_equal(found, self.values):
            sys.exit(f"{path} does not hold what was written")
        return seconds

    def repeat(self, path: str) -> None:
        writes: list[float] = []
        reads: list[float] = []
        for _ in range(int(os.environ.get("BENCH_REPEATS", "5"))):
            for taken, call in (writes, self.write), (reads, self.read):
                if sum(taken) < max(1, SCALE) * (2 if len(taken) == 1 else 1):
                    taken.append(call(path))


if __name__ == "__main__":
    if len(sys.argv) == 1:
        for listed, work in WORKS.items():
            kind = "parallel" if work.parallel else "serial"
            print(listed, kind, "tunable" if work.tunable else "fixed")
    else:
        trial = Trial(WORKS[sys.argv[2]])
        for folder in sys.argv[3:]:
            (trial.read if sys.argv[1] == "verify" else trial.repeat)(f"{folder}/file.h5")
