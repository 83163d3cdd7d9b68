# What lets other builds find Tutti as they find stock: h5pcc, libhdf5.settings, and files for
# pkg-config and CMake. Each finds the rest from its own place, so the same file serves the build
# tree and any prefix.
file(STRINGS ${PROJECT_SOURCE_DIR}/include/H5pubconf.h hdf5_version REGEX "^#define H5_VERSION ")
string(REGEX MATCH "[0-9.]+\\.[0-9]+" hdf5_version "${hdf5_version}")

# Joins words as the shell and pkg-config both read them.
function(tutti_join_words out)
    list(TRANSFORM ARGN REPLACE "[^-A-Za-z0-9_+=/.,:@]" "\\\\\\0")
    list(JOIN ARGN " " words)
    set(${out} "${words}" PARENT_SCOPE)
endfunction()

# The flags that link these libraries, each a path or a name, and let the loader find them.
function(tutti_link_flags out)
    tutti_site_folders(flags ${ARGN})
    list(TRANSFORM flags PREPEND -Wl,-rpath,)
    foreach(library IN LISTS ARGN)
        get_filename_component(folder "${library}" DIRECTORY)
        if(folder AND NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
            list(APPEND flags "-L${folder}")
        endif()
        string(REGEX REPLACE "^.*/lib([^/]*)\\.(so|a)$" "\\1" name "${library}")
        string(REGEX REPLACE "^.*/" ":" name "${name}")
        list(APPEND flags -l${name})
    endforeach()
    list(REMOVE_DUPLICATES flags)
    tutti_join_words(flags ${flags})
    set(${out} "${flags}" PARENT_SCOPE)
endfunction()

set(static_libraries ${codec_libraries} pthread ${CMAKE_DL_LIBS} m)
tutti_link_flags(static_link_flags ${static_libraries})
tutti_link_flags(mpi_link_flags ${mpi_libraries})
list(TRANSFORM mpi_include_dirs PREPEND -I OUTPUT_VARIABLE mpi_compile_flags)
tutti_join_words(mpi_compile_flags ${mpi_compile_flags})

# Debian installs each MPI's commands with an ending, such as mpicc.mpich.
if(MPI_C_COMPILER)
    set(mpi_wrapper ${MPI_C_COMPILER})
else()
    find_program(mpi_wrapper mpicc.${mpi_family} NO_CACHE
        PATHS ${tutti_mpi_PREFIX}/bin NO_DEFAULT_PATH)
endif()
string(REGEX MATCH "\\.${mpi_family}$" mpi_suffix "${mpi_wrapper}")
if(TUTTI_MPICC)
    tutti_join_words(compiler ${mpi_wrapper})
else()
    tutti_join_words(compiler ${CMAKE_C_COMPILER})
endif()

configure_file(packaging/h5pcc.in bin/h5pcc @ONLY)
file(CREATE_LINK h5pcc ${PROJECT_BINARY_DIR}/bin/h5cc SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
configure_file(packaging/libhdf5.settings.in lib/libhdf5.settings @ONLY)
configure_file(packaging/hdf5.pc.in lib/pkgconfig/hdf5.pc @ONLY)
configure_file(packaging/hdf5_hl.pc.in lib/pkgconfig/hdf5_hl.pc @ONLY)
configure_file(packaging/hdf5-config.cmake.in lib/cmake/hdf5/hdf5-config.cmake @ONLY)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/lib/cmake/hdf5/hdf5-config-version.cmake
    VERSION ${hdf5_version} COMPATIBILITY AnyNewerVersion)

# A parent project links the same targets as one that finds an installed Tutti.
foreach(name hdf5 hdf5_hl)
    foreach(space "" hdf5::)
        add_library(${space}${name}-shared ALIAS ${name}_320)
        add_library(${space}${name}-static ALIAS ${name}_static)
    endforeach()
    if(HDF5_USE_STATIC_LIBRARIES)
        add_library(hdf5::${name} ALIAS ${name}_static)
    else()
        add_library(hdf5::${name} ALIAS ${name}_320)
    endif()
endforeach()
