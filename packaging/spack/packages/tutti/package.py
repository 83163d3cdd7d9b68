# Spack's names come from its star import, which the linters cannot see into.
# mypy: disable-error-code="import, name-defined, misc, call-arg"
from pathlib import Path
from typing import List

from spack.package import *


class Tutti(CMakePackage):
    """Parallel HDF5 written anew, with the C API and the files of HDF5 1.14 and 2.x."""

    # The clone that holds this recipe.
    git = Path(__file__).resolve().parents[4].as_uri()

    license("BSD-3-Clause")

    version("main", branch="main")

    requires("platform=linux")

    depends_on("c", type="build")
    depends_on("cmake@3.21:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("xxhash")
    depends_on("mpi@3:")
    depends_on("c-blosc")
    depends_on("isa-l")
    depends_on("libaec")
    depends_on("libdeflate")
    depends_on("lz4")
    depends_on("zlib-api")
    depends_on("zstd")

    def cmake_args(self) -> List[str]:
        return [self.define("TUTTI_MPICC", self.spec["mpi"].mpicc)]
