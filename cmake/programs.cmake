# A program on the public API. DT_RPATH, unlike DT_RUNPATH, also serves the libraries it loads.
function(add_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE hdf5_hl_320 m)
    target_link_options(${name} PRIVATE LINKER:--disable-new-dtags)
endfunction()

add_library(example_parts STATIC EXCLUDE_FROM_ALL examples/field.c examples/job.c)
target_include_directories(example_parts PUBLIC examples)
target_link_libraries(example_parts PUBLIC hdf5_320 m)

add_program(demo_program EXCLUDE_FROM_ALL examples/demo.c)
target_link_libraries(demo_program PRIVATE example_parts)
set_target_properties(demo_program PROPERTIES
    OUTPUT_NAME demo RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

# The tests build this with h5pcc. Here it meets the compiler's warnings and the linter.
add_program(example_program EXCLUDE_FROM_ALL examples/parallel_write.c)

# `make bench` builds this on stock's headers. Here it is only kept compiling on ours.
file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
add_program(bench_program EXCLUDE_FROM_ALL ${bench_sources})
target_link_libraries(bench_program PRIVATE example_parts)
