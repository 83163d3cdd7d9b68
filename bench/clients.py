"""Times real clients on whichever HDF5 it is run on. Its arguments and output are those of bench.

Clients choose their own settings, so `tuned` is the same as `default`.
"""
import os
import subprocess
import sys
import time
from typing import Any, Callable, NamedTuple

import h5py  # type: ignore
import numpy  # type: ignore

SCALE = int(os.environ.get("BENCH_SCALE", "1"))
REPEATS = 3


class Work(NamedTuple):
    """`read` gives back what `write` was given."""

    prepare: Callable[[str], Any]
    write: Callable[[str, Any], Any]
    read: Callable[[str], Any]
    parallel: bool = False


def field(_: str) -> Any:
    """64 MiB of floats: a wave with noise in the low bits."""
    z, y, x = numpy.ogrid[: 256 * SCALE, :256, :256]
    wave = 300 + 10 * numpy.sin(0.015 * z) + 20 * numpy.cos(0.017 * y) * numpy.sin(0.02 * x)
    return (wave + 0.1 * numpy.random.default_rng(1).random(wave.shape)).astype("f4")


def array_writer(**options: Any) -> Callable[[str, Any], None]:
    def write(path: str, values: Any) -> None:
        with h5py.File(path, "w") as file:
            file.create_dataset("values", data=values, **options)

    return write


def read_array(path: str) -> Any:
    with h5py.File(path) as file:
        return file["values"][...]


def write_planes(path: str, values: Any) -> None:
    with h5py.File(path, "w") as file:
        dataset = file.create_dataset("values", values.shape, "f4", chunks=True, **DEFLATE)
        for index, plane in enumerate(values):
            dataset[index] = plane


def read_planes(path: str) -> Any:
    with h5py.File(path) as file:
        return numpy.stack(list(file["values"]))


def write_groups(path: str, values: Any) -> None:
    with h5py.File(path, "w") as file:
        for index, row in enumerate(values):
            group = file.create_group(f"record{index:06}")
            group.attrs["first"] = row[0]
            group["rest"] = row[1:]


def read_groups(path: str) -> Any:
    with h5py.File(path) as file:
        return [[group.attrs["first"], *group["rest"][...]] for group in file.values()]


def netcdf_source(path: str) -> Any:
    values = field(path)
    array_writer()(f"{path}-source", values)
    return values


def nccopy(path: str, _: Any) -> None:
    program = os.path.join(sys.prefix, "bin", "nccopy")
    options = ["-k", "nc4", "-d", "4", "-s", "-c", "values:64,64,64"]
    subprocess.run([program, *options, f"{path}-source", path], check=True)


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


def vectors(_: str) -> Any:
    return numpy.random.default_rng(int(os.environ["OMPI_COMM_WORLD_RANK"])).random(VECTORS)


DEFLATE = {"compression": "gzip", "shuffle": True}
COLOURS = h5py.enum_dtype({"red": 0, "green": 1, "blue": 2}, "i4")
VECTORS = (20 * SCALE, 200_000)
WORKS = {
    "h5py-contiguous": Work(field, array_writer(), read_array),
    "h5py-deflate": Work(field, array_writer(**DEFLATE), read_array),
    "h5py-deflate-planes": Work(field, write_planes, read_planes),
    "h5py-enum": Work(
        lambda _: (numpy.arange(10_000_000 * SCALE) % 3).astype(COLOURS), array_writer(), read_array
    ),
    "h5py-strings": Work(
        lambda _: numpy.array([b"string %d" % i for i in range(300_000 * SCALE)], dtype=object),
        array_writer(dtype=h5py.string_dtype()),
        read_array,
    ),
    "h5py-groups": Work(
        lambda _: numpy.arange(16_000.0 * SCALE).reshape(-1, 8), write_groups, read_groups
    ),
    "nccopy-deflate": Work(netcdf_source, nccopy, read_array),
    "petsc-vectors": Work(
        vectors,
        lambda path, values: move_vectors(path, "w", values),
        lambda path: move_vectors(path, "r", numpy.zeros(VECTORS)),
        parallel=True,
    ),
}


def measure(mode: str, work: Work, path: str) -> None:
    from mpi4py import MPI  # type: ignore

    def clock() -> float:
        MPI.COMM_WORLD.Barrier()
        return time.perf_counter()

    values = work.prepare(path)
    for _ in range(1 if mode == "verify" else REPEATS):
        if mode != "verify" and MPI.COMM_WORLD.rank == 0 and os.path.exists(path):
            os.remove(path)
        started = clock()
        if mode != "verify":
            work.write(path, values)
        written = clock()
        found = work.read(path)
        read = clock()
        if not numpy.array_equal(found, values):
            sys.exit(f"{path} does not hold what was written")
        if mode != "verify" and MPI.COMM_WORLD.rank == 0:
            print(f"{written - started:.6f} {read - written:.6f} {os.path.getsize(path)}")


if __name__ == "__main__":
    if len(sys.argv) == 1:
        for name, listed in WORKS.items():
            print(name, "parallel" if listed.parallel else "serial", "client")
    else:
        measure(sys.argv[1], WORKS[sys.argv[2]], sys.argv[3])
