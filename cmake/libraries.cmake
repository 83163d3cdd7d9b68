# libhdf5 and libhdf5_hl under both ABIs, from one set of objects.
find_package(Threads REQUIRED)
pkg_check_modules(tutti_codecs REQUIRED IMPORTED_TARGET
    libdeflate libisal zlib blosc libzstd liblz4)
pkg_check_modules(tutti_xxhash REQUIRED libxxhash)
find_library(TUTTI_AEC_LIBRARY aec REQUIRED)
find_library(TUTTI_SZIP_LIBRARY sz REQUIRED)
set(codec_libraries ${tutti_codecs_LINK_LIBRARIES} ${TUTTI_SZIP_LIBRARY} ${TUTTI_AEC_LIBRARY})

# The folders of these libraries that the loader would not search by itself. Debian's folder for
# Open MPI must not be among them: from there Tutti would load it in place of the program's MPI.
function(tutti_site_folders out)
    list(FILTER ARGN INCLUDE REGEX "^/")
    list(FILTER ARGN EXCLUDE REGEX "^(/usr)?/lib(64)?/")
    list(TRANSFORM ARGN REPLACE "/[^/]*$" "")
    list(REMOVE_DUPLICATES ARGN)
    set(${out} ${ARGN} PARENT_SCOPE)
endfunction()
tutti_site_folders(site_folders ${mpi_libraries} ${codec_libraries})

# The same search path serves the build tree and any place that the file is installed in. It is a
# DT_RPATH, which adds to the program's. A DT_RUNPATH would hide that, and so the program's MPI.
function(tutti_search_in target)
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "${ARGN}"
        BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH OFF)
endfunction()

add_library(tutti_public_headers INTERFACE)
target_include_directories(tutti_public_headers INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(tutti_public_headers INTERFACE tutti_mpi tutti_sanitizers)

add_library(tutti_internal_headers INTERFACE)
target_include_directories(tutti_internal_headers INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(tutti_internal_headers SYSTEM INTERFACE ${tutti_xxhash_INCLUDE_DIRS})
target_link_libraries(tutti_internal_headers INTERFACE tutti_public_headers PkgConfig::tutti_codecs
    ${TUTTI_SZIP_LIBRARY} ${TUTTI_AEC_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS} m)

function(tutti_add_objects name)
    add_library(${name} OBJECT ${ARGN})
    target_link_libraries(${name} PRIVATE tutti_internal_headers)
    # At -O2 GCC vectorises only loops whose length it knows. The archives need machine code.
    target_compile_options(${name} PRIVATE -fvisibility=hidden -ftree-vectorize -fno-lto)
endfunction()

# The libraries are not linked -Bsymbolic: programs take copies of the identifier globals.
function(tutti_add_public_library name abi exports)
    add_library(${name}_${abi} SHARED ${ARGN})
    target_link_libraries(${name}_${abi}
        PRIVATE tutti_internal_headers INTERFACE tutti_public_headers)
    target_link_options(${name}_${abi} PRIVATE
        LINKER:--version-script=${exports} LINKER:-z,defs LINKER:-z,nodelete)
    set_target_properties(${name}_${abi} PROPERTIES
        OUTPUT_NAME ${name} SUFFIX .so.${abi} LINK_DEPENDS ${exports}
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    if(abi EQUAL 320)
        add_custom_command(TARGET ${name}_${abi} POST_BUILD VERBATIM COMMAND ${CMAKE_COMMAND} -E
            create_symlink lib${name}.so.${abi} ${PROJECT_BINARY_DIR}/lib/lib${name}.so)
    endif()
endfunction()

file(GLOB core_sources CONFIGURE_DEPENDS src/*/*.c)
list(FILTER core_sources EXCLUDE REGEX
    "/src/((cli|highlevel|inspect|repack)/[^/]*|api/abi_3[12]0\\.c|api/unsupported[^/]*)$")
file(GLOB unsupported_sources CONFIGURE_DEPENDS src/api/unsupported*.c)
file(GLOB highlevel_sources CONFIGURE_DEPENDS src/highlevel/*.c)

tutti_add_objects(tutti_core ${core_sources})
tutti_add_objects(tutti_unsupported ${unsupported_sources})
tutti_add_objects(tutti_highlevel ${highlevel_sources})

foreach(abi 310 320)
    tutti_add_objects(tutti_abi_${abi} src/api/abi_${abi}.c)
    tutti_add_public_library(hdf5 ${abi} ${PROJECT_SOURCE_DIR}/cmake/exports_${abi}.map
        $<TARGET_OBJECTS:tutti_core> $<TARGET_OBJECTS:tutti_unsupported>
        $<TARGET_OBJECTS:tutti_abi_${abi}>)
    tutti_add_public_library(hdf5_hl ${abi} ${PROJECT_SOURCE_DIR}/cmake/exports_${abi}.map
        $<TARGET_OBJECTS:tutti_highlevel>)
    target_link_libraries(hdf5_hl_${abi} PUBLIC hdf5_${abi})
    tutti_search_in(hdf5_${abi} ${site_folders})
    tutti_search_in(hdf5_hl_${abi} $ORIGIN)
endforeach()
