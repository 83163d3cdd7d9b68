"""repack.py TUTTI CASE...: what stock's clients make still works in them after `tutti repack`."""
import ctypes
import importlib
import os
import subprocess
import sys
from typing import Any

h5py: Any = importlib.import_module("h5py")
hdf5plugin: Any = importlib.import_module("hdf5plugin")
np: Any = importlib.import_module("numpy")

FIELD = np.arange(24000, dtype="f4").reshape(20, 30, 40) / 7


def repack(*arguments: str) -> None:
    subprocess.run([sys.argv[1], "repack", *arguments], check=True)


def netcdf() -> None:
    netCDF4: Any = importlib.import_module("netCDF4")  # Only HDF5 1.14 comes with it.
    with netCDF4.Dataset("in.nc", "w") as file:
        file.zulu, file.alpha = "first", [1, 2]
        for name, size in ("time", None), ("y", 30), ("x", 40):
            file.createDimension(name, size)
        file.createVariable("x", "f8", ("x",))[:] = np.arange(40)
        file.createVariable("field", "f4", ("time", "y", "x"), fill_value=-1)[:] = FIELD
        inner = file.createGroup("inner")
        pair = file.createCompoundType(np.dtype([("a", "i4"), ("b", "f8")]), "pair")
        inner.createVariable("pairs", pair, ("y",))[3] = (1, 2.5)
        inner.createVariable("names", str, ("x",))[2] = "two"
    repack("-f", "SHUF", "-f", "GZIP=3", "-l", "field:CHUNK=7x7x7", "in.nc", "out.nc")
    with netCDF4.Dataset("out.nc", "a") as file:
        field = file["field"]
        assert file.ncattrs() == ["zulu", "alpha"] and list(file.variables) == ["x", "field"]
        assert field.dimensions == ("time", "y", "x") and field.chunking() == [7, 7, 7]
        assert field.filters()["complevel"] == 3 and (field[:] == FIELD).all()
        assert file["inner/pairs"].datatype.name == "pair" and file["inner/pairs"][3]["b"] == 2.5
        assert file["inner/names"].dimensions == ("x",) and file["inner/names"][2] == "two"
        field[21] = 5
        assert len(file.dimensions["time"]) == 22 and field[20].mask.all()
    with h5py.File("out.nc") as file:
        assert file["field"].dims[2][0] == file["x"]
        assert h5py.h5ds.is_attached(file["field"].id, file["x"].id, 2)


def plugins() -> None:
    """Bitshuffle's values go wrong if it is asked to work them out a second time."""
    with h5py.File("in.h5", "w") as file:
        file.create_dataset("bits", data=FIELD, **hdf5plugin.Bitshuffle())
        file.create_dataset("lossy", data=np.sin(FIELD), **hdf5plugin.Zfp(accuracy=0.01))
    os.environ["HDF5_PLUGIN_PATH"] = hdf5plugin.PLUGIN_PATH
    for options in "", "-l lossy:CHUNK=3x5x7", "-f UD=307,0,1,9", "-f blosc=3,zstd":
        repack(*options.split(), "in.h5", "out.h5")
        with h5py.File("in.h5") as old, h5py.File("out.h5") as new:
            assert all((new[name][:] == old[name][:]).all() for name in old)
            first = [file["bits"].id.get_create_plist().get_filter(0) for file in (old, new)]
            assert (first[0] == first[1]) == ("-f" not in options)


def reference_to_another_file() -> None:
    library = ctypes.CDLL(h5py.defs.__file__)  # h5py has no H5R_ref_t, but its HDF5 has.
    kind = ctypes.c_int64.in_dll(library, "H5T_STD_REF_g")
    default, value = ctypes.c_int64(0), ctypes.create_string_buffer(64)

    def call(name: str, *arguments: Any) -> int:
        function = getattr(library, name)
        function.restype = ctypes.c_int64 if name == "H5Acreate2" else ctypes.c_int
        plain = [ctypes.c_int64(a.id) if hasattr(a, "id") else a for a in arguments]
        result: int = function(*plain)
        assert result >= 0, name
        return result

    with h5py.File("other.h5", "w") as other, h5py.File("in.h5", "w") as file:
        other["far"] = 1
        call("H5Rcreate_object", other.id, b"far", default, value)
        scalar = h5py.h5s.create(h5py.h5s.SCALAR)
        made = ctypes.c_int64(call("H5Acreate2", file.id, b"away", kind, scalar, default, default))
        call("H5Awrite", made, kind, value)
        call("H5Aclose", made)
        call("H5Rdestroy", value)
    os.rename("other.h5", "absent.h5")
    repack("in.h5", "out.h5")
    os.rename("absent.h5", "other.h5")
    with h5py.File("out.h5") as file:
        name = ctypes.create_string_buffer(64)
        call("H5Aread", h5py.h5a.open(file.id, b"away"), kind, value)
        call("H5Rget_obj_name", value, default, name, ctypes.c_size_t(len(name)))
        call("H5Rdestroy", value)
        assert name.value == b"/far"


for case in sys.argv[2:]:
    globals()[case]()
