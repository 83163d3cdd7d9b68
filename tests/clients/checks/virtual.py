"""virtual.py write|read: a virtual dataset in the oldest and the newest form of its mappings."""
import importlib
import sys
from typing import Any

h5py: Any = importlib.import_module("h5py")
numpy: Any = importlib.import_module("numpy")

ROWS = numpy.arange(24, dtype="i4").reshape(6, 4)
SOURCES = ["a_long_file_name.h5"] * 2 + [".", "b.h5", "a_long_file_name.h5", "."]


def write(name: str, bound: str) -> None:
    layout = h5py.VirtualLayout(ROWS.shape, ROWS.dtype)
    for row, source in enumerate(SOURCES):
        layout[row] = h5py.VirtualSource(source, "a_long_dataset_name", ROWS.shape)[row]
    with h5py.File(name, "w", libver=bound) as file:
        file["a_long_dataset_name"] = ROWS
        file.create_virtual_dataset("v", layout)


def read(name: str) -> None:
    with h5py.File(name, "r") as file:
        assert (file["v"][...] == ROWS).all()
        assert [source.file_name for source in file["v"].virtual_sources()] == SOURCES


for form in ("earliest", "latest"):
    if sys.argv[1] == "write":
        for part in set(SOURCES) - {"."}:
            write(part, form)
        write(form + ".h5", form)
    else:
        read(form + ".h5")
