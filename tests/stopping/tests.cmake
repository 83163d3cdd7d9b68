add_program(stopping_program stopping/program.c)
target_include_directories(stopping_program PRIVATE parallel)
target_link_libraries(stopping_program PRIVATE parallel_support)
keep_for_tests(stopping_program)

foreach(back_end host spread)
    register_test(stopping/${back_end} ENVIRONMENT ${back_end_${back_end}}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/stopping/run $<TARGET_FILE:stopping_program>
            $<TARGET_FILE:parallel_files_check>)
endforeach()
