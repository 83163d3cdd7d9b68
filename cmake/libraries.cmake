# libhdf5 and libhdf5_hl under both ABIs, from one set of objects.
find_package(Threads REQUIRED)
pkg_check_modules(tutti_codecs REQUIRED IMPORTED_TARGET
    libdeflate libisal zlib blosc libzstd liblz4)
pkg_check_modules(tutti_xxhash REQUIRED libxxhash)
find_library(TUTTI_AEC_LIBRARY aec REQUIRED)
find_library(TUTTI_SZIP_LIBRARY sz REQUIRED)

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
    # At -O2 GCC vectorises only loops whose length it knows.
    target_compile_options(${name} PRIVATE -fvisibility=hidden -ftree-vectorize)
endfunction()

# The libraries carry no search path: with one they would load the MPI they were built on in place
# of the program's. Nor are they linked -Bsymbolic: programs take copies of the identifier globals.
function(tutti_add_public_library name abi exports)
    add_library(${name}_${abi} SHARED ${ARGN})
    target_link_libraries(${name}_${abi} PRIVATE tutti_internal_headers INTERFACE tutti_public_headers)
    target_link_options(${name}_${abi} PRIVATE
        LINKER:--version-script=${exports} LINKER:-z,defs LINKER:-z,nodelete)
    set_target_properties(${name}_${abi} PROPERTIES
        OUTPUT_NAME ${name} SUFFIX .so.${abi} SKIP_BUILD_RPATH ON LINK_DEPENDS ${exports}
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
        $<TARGET_OBJECTS:tutti_core> $<TARGET_OBJECTS:tutti_unsupported> $<TARGET_OBJECTS:tutti_abi_${abi}>)
    tutti_add_public_library(hdf5_hl ${abi} ${PROJECT_SOURCE_DIR}/cmake/exports_${abi}.map
        $<TARGET_OBJECTS:tutti_highlevel>)
    target_link_libraries(hdf5_hl_${abi} PUBLIC hdf5_${abi})
endforeach()
