# The tutti command, and the module that it hands the dynamic loader.
add_library(tutti_launcher_parts STATIC src/cli/elf_file.c src/cli/search_path.c
    src/base/buffer.c src/base/error.c src/base/memory.c)
target_include_directories(tutti_launcher_parts PUBLIC src)
target_compile_options(tutti_launcher_parts PUBLIC -fvisibility=hidden)

add_library(tutti-audit MODULE src/cli/audit.c src/cli/one_mpi.c)
target_link_libraries(tutti-audit PRIVATE tutti_launcher_parts ${CMAKE_DL_LIBS})
target_link_options(tutti-audit PRIVATE LINKER:-z,defs)
set_target_properties(tutti-audit PROPERTIES PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_executable(tutti src/cli/main.c src/cli/help.c src/cli/run.c
    src/base/launch.c src/base/settings.c src/base/spelling.c src/base/trace_file.c)
target_link_libraries(tutti PRIVATE tutti_launcher_parts)
target_compile_definitions(tutti PRIVATE
    TUTTI_BUILD_DESCRIPTION="${PROJECT_VERSION} for HDF5 1.14 and 2.x, on ${mpi_description}")
set_target_properties(tutti PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# tutti_add_tool(NAME SOURCE...): the program that `tutti NAME` starts, as the target tutti-NAME.
function(tutti_add_tool name)
    add_executable(tutti-${name} ${ARGN})
    tutti_search_in(tutti-${name} $ORIGIN/../lib ${site_folders})
    set_property(GLOBAL APPEND PROPERTY TUTTI_TOOLS tutti-${name})
    set_target_properties(tutti-${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
endfunction()
