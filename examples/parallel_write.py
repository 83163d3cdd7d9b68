"""Each rank writes its rows of one compressed dataset, then reads and checks another rank's.

It needs an h5py that is built for MPI, such as conda-forge's 'h5py=*=mpi_openmpi*':

    mpirun -n 4 tutti run python parallel_write.py
"""

import sys

import h5py  # type: ignore
import numpy as np  # type: ignore
from mpi4py import MPI  # type: ignore

ROWS_PER_RANK, COLUMNS = 100, 500


def rows_of(rank: int) -> slice:
    return slice(rank * ROWS_PER_RANK, (rank + 1) * ROWS_PER_RANK)


def main() -> int:
    world = MPI.COMM_WORLD
    shape = (world.size * ROWS_PER_RANK, COLUMNS)
    values = np.arange(shape[0] * shape[1], dtype="i4").reshape(shape)

    with h5py.File("field.h5", "w", driver="mpio", comm=world) as file:
        field = file.create_dataset(
            "field", shape, "i4", chunks=(64, COLUMNS), shuffle=True, compression="gzip"
        )
        # Stock takes compressed writes only inside `with field.collective:`.
        field[rows_of(world.rank)] = values[rows_of(world.rank)]

    with h5py.File("field.h5", "r", driver="mpio", comm=world) as file:
        others = rows_of((world.rank + 1) % world.size)
        wrong = world.allreduce(np.count_nonzero(file["field"][others] != values[others]))

    if world.rank == 0:
        print(f"{world.size} ranks wrote field.h5 and read it back with {wrong} wrong values")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
