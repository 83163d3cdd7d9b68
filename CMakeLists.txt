cmake_minimum_required(VERSION 3.20)
project(Tutti VERSION 0.1.0 LANGUAGES C)

option(TUTTI_WERROR "Treat compiler warnings as errors" OFF)
option(TUTTI_TESTS "Build the tests, which need cmocka and a stock HDF5" OFF)
set(TUTTI_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g") # Assertions stay on.
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wconversion $<$<BOOL:${TUTTI_WERROR}>:-Werror>)
add_link_options(LINKER:--as-needed)

# Code that shares a process with the library links this. The launcher and stock's side do not.
add_library(sanitizers INTERFACE)
if(TUTTI_SANITIZE)
    target_compile_options(sanitizers INTERFACE
        -O1 -fsanitize=${TUTTI_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(sanitizers INTERFACE -fsanitize=${TUTTI_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
include(cmake/mpi.cmake)
include(cmake/libraries.cmake)
include(cmake/launcher.cmake)
include(cmake/programs.cmake)
include(cmake/inspect.cmake)
include(cmake/repack.cmake)

if(TUTTI_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
