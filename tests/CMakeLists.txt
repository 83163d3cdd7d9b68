# Every test is found by its file name: see README.md.
option(TUTTI_SLOW_TESTS "Run MPICH with more than 3 ranks" OFF)
option(TUTTI_LARGE_TESTS "Add the tests that move gigabytes" OFF)

pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(stock REQUIRED IMPORTED_TARGET hdf5-serial)
find_library(STOCK_HL_LIBRARY hdf5_hl PATHS ${stock_LIBRARY_DIRS} NO_DEFAULT_PATH REQUIRED)
find_program(STOCK_H5DUMP h5dump PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)
find_path(STOCK_PLUGINS libh5lz4.so PATHS ${stock_LIBRARY_DIRS} PATH_SUFFIXES plugins
    NO_DEFAULT_PATH REQUIRED)

add_custom_target(test_programs)
set(harness ${CMAKE_CURRENT_SOURCE_DIR}/harness)
set(environment
    MPIRUN=${TUTTI_MPIRUN}
    TUTTI_TEST_CHECK=${PROJECT_BINARY_DIR}/libexec/tutti-check
    STOCK_H5DUMP=${STOCK_H5DUMP}
    STOCK_PLUGIN_PATH=${STOCK_PLUGINS}:${CMAKE_CURRENT_BINARY_DIR}/oracle
    TUTTI_TEST_PLUGINS=${CMAKE_CURRENT_BINARY_DIR}/plugins)

function(keep_for_tests target)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(test_programs ${target})
endfunction()

function(register_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "TIMEOUT" "COMMAND;ENVIRONMENT")
    if(NOT test_TIMEOUT)
        set(test_TIMEOUT 120)
    endif()
    add_test(NAME ${name} COMMAND ${test_COMMAND})
    set_tests_properties(${name} PROPERTIES TIMEOUT ${test_TIMEOUT} SKIP_RETURN_CODE 77
        ENVIRONMENT "${environment};${test_ENVIRONMENT}")
endfunction()

# Sets `out` to the NAME of each file FOLDER/NAME`suffix`.
function(find_names out folder suffix)
    file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${folder}
        ${folder}/*${suffix})
    list(TRANSFORM names REPLACE "${suffix}$" "")
    set(${out} ${names} PARENT_SCOPE)
endfunction()

# Defines FOLDER_support: the folder's other C files, and the libraries that its tests link.
function(add_support folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    list(FILTER sources EXCLUDE REGEX "_(test|check)\\.c$")
    if(sources)
        add_library(${folder}_support STATIC EXCLUDE_FROM_ALL ${sources})
        target_link_libraries(${folder}_support PUBLIC ${ARGN})
    else()
        add_library(${folder}_support INTERFACE)
        target_link_libraries(${folder}_support INTERFACE ${ARGN})
    endif()
endfunction()

function(add_stock_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE ${STOCK_HL_LIBRARY} PkgConfig::stock m)
    keep_for_tests(${name})
endfunction()

function(add_plugin folder name)
    add_library(${folder}_${name} MODULE ${folder}/${name}.c)
    target_link_libraries(${folder}_${name} PRIVATE ${ARGN})
    set_target_properties(${folder}_${name} PROPERTIES OUTPUT_NAME ${name}
        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
    keep_for_tests(${folder}_${name})
endfunction()

add_plugin(oracle zstd_plugin PkgConfig::stock PkgConfig::tutti_codecs)
find_names(names plugins .c)
foreach(name IN LISTS names)
    add_plugin(plugins ${name} tutti_public_headers)
endforeach()

# The weak stand-ins have an archive of their own, searched last, or one could shadow the real call.
add_library(internals STATIC EXCLUDE_FROM_ALL
    $<TARGET_OBJECTS:tutti_core> $<TARGET_OBJECTS:tutti_abi_320>)
add_library(stand_ins STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:tutti_unsupported>)
target_link_libraries(internals PUBLIC stand_ins tutti_internal_headers)
target_link_libraries(stand_ins PUBLIC internals)
add_support(unit internals PkgConfig::cmocka PkgConfig::zlib)
find_names(names unit _test.c)
foreach(name IN LISTS names)
    add_executable(unit_${name} unit/${name}_test.c)
    target_link_libraries(unit_${name} PRIVATE unit_support)
    keep_for_tests(unit_${name})
    register_test(unit/${name} COMMAND ${harness}/serial $<TARGET_FILE:unit_${name}>)
endforeach()

add_support(api hdf5_hl_320 PkgConfig::cmocka Threads::Threads ${CMAKE_DL_LIBS})
find_names(names api _test.c)
foreach(name IN LISTS names)
    add_program(api_${name} api/${name}_test.c)
    target_link_libraries(api_${name} PRIVATE api_support)
    keep_for_tests(api_${name})
    register_test(api/${name} COMMAND ${harness}/serial $<TARGET_FILE:api_${name}>)
endforeach()

find_names(names twin .c)
foreach(name IN LISTS names)
    add_stock_program(twin_${name}_stock twin/${name}.c)
    add_program(twin_${name} twin/${name}.c)
    keep_for_tests(twin_${name})
    register_test(twin/${name}
        COMMAND ${harness}/twin $<TARGET_FILE:twin_${name}_stock> $<TARGET_FILE:twin_${name}>)
endforeach()

# A sanitized library cannot be loaded into the plain programs that this test makes.
if(NOT TUTTI_SANITIZE)
    register_test(cli/launcher
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli/launcher_test ${PROJECT_BINARY_DIR})
endif()

add_dependencies(test_programs demo_program example_program bench_program)

file(GLOB suites CONFIGURE_DEPENDS */tests.cmake)
foreach(suite IN LISTS suites)
    include(${suite})
endforeach()
