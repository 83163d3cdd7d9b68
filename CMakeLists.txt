cmake_minimum_required(VERSION 3.21)
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
    message(FATAL_ERROR "Build Tutti in a folder of its own, as in 'cmake -S . -B build'.")
endif()
project(Tutti VERSION 0.2.0 LANGUAGES C)

# Tutti may be part of another project, with which it shares the names of targets, functions and
# cache variables. Hence their prefix, which only the examples and the tests do without.
option(TUTTI_WERROR "Treat compiler warnings as errors" OFF)
option(TUTTI_TESTS "Build the tests, which need cmocka and a stock HDF5" OFF)
option(TUTTI_INSTALL "Install Tutti with 'cmake --install'" ${PROJECT_IS_TOP_LEVEL})
set(TUTTI_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
    endif()
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g") # Assertions stay on.

add_compile_definitions(_GNU_SOURCE)
add_compile_options(
    $<$<CONFIG:>:-O2> -Wall -Wextra -Wconversion $<$<BOOL:${TUTTI_WERROR}>:-Werror>)
add_link_options(LINKER:--as-needed)

# Code that shares a process with the library links this. The launcher and stock's side do not.
add_library(tutti_sanitizers INTERFACE)
if(TUTTI_SANITIZE)
    target_compile_options(tutti_sanitizers INTERFACE
        -O1 -fsanitize=${TUTTI_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(tutti_sanitizers INTERFACE -fsanitize=${TUTTI_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
include(cmake/mpi.cmake)
include(cmake/libraries.cmake)
include(cmake/archives.cmake)
include(cmake/launcher.cmake)
include(cmake/inspect.cmake)
include(cmake/repack.cmake)
include(cmake/finding.cmake)
if(TUTTI_INSTALL)
    include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/programs.cmake)
    if(TUTTI_TESTS)
        enable_testing()
        add_subdirectory(tests)
    endif()
endif()
