# Defines the target `mpi`. Debian's mpicc and mpirun may belong to either MPI, so neither is used
# unless the site names it.
set(TUTTI_MPI_PACKAGE ompi-c CACHE STRING "The pkg-config package of the MPI to build on")
set(TUTTI_MPICC "" CACHE STRING "An MPI compiler wrapper to ask in place of pkg-config")
set(TUTTI_MPIRUN mpirun.openmpi CACHE STRING "The command that starts the tests' MPI jobs")

add_library(mpi INTERFACE)
if(TUTTI_MPICC)
    set(MPI_C_COMPILER ${TUTTI_MPICC})
    find_package(MPI REQUIRED COMPONENTS C)
    target_link_libraries(mpi INTERFACE MPI::MPI_C)
    set(mpi_description "the MPI of ${TUTTI_MPICC}")
else()
    pkg_check_modules(mpi_package REQUIRED IMPORTED_TARGET ${TUTTI_MPI_PACKAGE})
    target_link_libraries(mpi INTERFACE PkgConfig::mpi_package)
    set(mpi_description "${TUTTI_MPI_PACKAGE} ${mpi_package_VERSION}")
endif()
