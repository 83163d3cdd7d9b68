add_stock_program(repack_fixture repack/fixture.c repack/everything.c repack/arrays.c)
# It is also preloaded into the tutti command, so it is never sanitized.
add_plugin(repack mishap tutti_mpi)
target_include_directories(repack_mishap PRIVATE ${PROJECT_SOURCE_DIR}/include)
add_dependencies(test_programs tutti tutti-repack)

function(add_repack_test name case)
    register_test(repack/${name} ENVIRONMENT ${ARGN} SANITIZED=${TUTTI_SANITIZE}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/repack/run ${case} ${PROJECT_BINARY_DIR}/bin/tutti
            $<TARGET_FILE:repack_fixture> $<TARGET_FILE:repack_mishap>)
endfunction()

foreach(case contents options misuse arrays costs safety signals terminal launchers)
    add_repack_test(${case} ${case})
endforeach()
add_repack_test(ranks/host ranks)
add_repack_test(ranks/spread ranks TUTTI_RANKS_PER_HOST=1)
add_repack_test(ranks/mishaps ranks_mishaps)
