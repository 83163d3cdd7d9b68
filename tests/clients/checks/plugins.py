"""plugins.py options | write FILE | read FILE: a dataset through each filter of hdf5plugin.

`options` prints the filters' settings, which the other two take from options.json. They leave it to
the library to find the plugins, unless REGISTER is set: then hdf5plugin registers each one."""
import hashlib
import importlib
import json
import os
import sys
from typing import Any

h5py: Any = importlib.import_module("h5py")
numpy: Any = importlib.import_module("numpy")


def options() -> None:
    plugins: Any = importlib.import_module("hdf5plugin")
    filters = {
        "bitshuffle": plugins.Bitshuffle(),
        "blosc": plugins.Blosc(cname="lz4"),
        "blosc_bits": plugins.Blosc(cname="zstd", shuffle=plugins.Blosc.BITSHUFFLE),
        "blosc2": plugins.Blosc2(),
        "bzip2": plugins.BZip2(),
        "fcidecomp": plugins.FciDecomp(),
        "lz4": plugins.LZ4(),
        "sperr": plugins.Sperr(absolute=0.01),
        "sz": plugins.SZ(absolute=0.01),
        "sz3": plugins.SZ3(absolute=0.01),
        "zfp": plugins.Zfp(accuracy=0.01),
        "zstd": plugins.Zstd(),
    }
    json.dump({name: dict(settings) for name, settings in filters.items()}, sys.stdout)


def field(name: str) -> Any:
    rows, columns = numpy.mgrid[0:100, 0:90]
    values = 1000 + 900 * numpy.sin(rows / 9) * numpy.cos(columns / 7)
    return values.astype("u2" if name == "fcidecomp" else "f4")


def write(path: str) -> None:
    with open("options.json") as listing, h5py.File(path, "w") as file:
        for name, settings in json.load(listing).items():
            file.create_dataset(name, data=field(name), chunks=(50, 45),
                                compression=settings["compression"],
                                compression_opts=tuple(settings["compression_opts"]))


def read(path: str) -> None:
    with h5py.File(path) as file:
        for name, dataset in file.items():
            values = dataset[...]
            assert abs(values - field(name)).max() <= 0.011, name
            assert dataset.id.get_chunk_info(0).filter_mask == 0, name
            print(name, dataset.id.get_create_plist().get_filter(0)[:3],
                  hashlib.sha256(values.tobytes()).hexdigest())


if os.environ.get("REGISTER"):
    assert importlib.import_module("hdf5plugin").register(force=True)
if sys.argv[1] == "options":
    options()
else:
    {"write": write, "read": read}[sys.argv[1]](sys.argv[2])
