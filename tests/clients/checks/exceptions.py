"""Prints the class of exception that h5py raises for each of many mistakes."""
import importlib
import pathlib
from typing import Any

h5py: Any = importlib.import_module("h5py")
np: Any = importlib.import_module("numpy")

SET_UP = """
from h5py import h5a, h5d, h5ds, h5f, h5g, h5i, h5o, h5p, h5r, h5s, h5t, h5z
def populate(f):
    f.create_group("g").attrs["a"] = 1
    f["g"].attrs["b"] = "text"
    f["d"] = np.arange(12).reshape(3, 4)
    f["s"] = ["one", "two"]
    f["t"] = np.dtype("i2")
    f.create_dataset("c", data=np.arange(8), chunks=(4,), maxshape=(16,), fletcher32=True)
    f["dangling"] = h5py.SoftLink("/nowhere")
    f["loop"] = h5py.SoftLink("/loop")
    f["outside"] = h5py.ExternalLink("absent.h5", "/")
    return f
populate(h5py.File("read_only.h5", "w")).close()
f, r = populate(h5py.File("writable.h5", "w")), h5py.File("read_only.h5")
def dcpl(): return h5p.create(h5p.DATASET_CREATE)
def fapl(): return h5p.create(h5p.FILE_ACCESS)
def space(): return h5s.create_simple((4, 4))
def record():
    t = h5t.create(h5t.COMPOUND, 8)
    t.insert(b"x", 0, h5t.STD_I32LE)
    return t
def colours():
    t = h5t.enum_create(h5t.STD_I8LE)
    t.enum_insert(b"red", 1)
    return t
def closed(name):
    with h5py.File("read_only.h5") as other:
        return other[name]
open("text.h5", "w").write("not HDF5" * 200)
open("empty.h5", "w").close()
open("short.h5", "wb").write(open("read_only.h5", "rb").read()[:900])
"""

names: dict[str, Any] = {"h5py": h5py, "np": np}
exec(SET_UP, names)
for mistake in pathlib.Path(__file__).with_suffix(".txt").read_text().splitlines():
    try:
        exec(mistake, names)
        print(mistake, "-> nothing")
    except Exception as error:
        print(mistake, "->", type(error).__name__)
