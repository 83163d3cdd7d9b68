foreach(name workloads calls)
    add_program(report_${name} report/${name}.c)
    target_link_libraries(report_${name} PRIVATE parallel_support Threads::Threads)
    keep_for_tests(report_${name})
endforeach()

set(python ${harness}/serial python3 -B)
register_test(report/summary TIMEOUT 300 COMMAND ${python}
    ${CMAKE_CURRENT_LIST_DIR}/summary_test.py $<TARGET_FILE:report_workloads>)
register_test(report/trace TIMEOUT 300 COMMAND ${python}
    ${CMAKE_CURRENT_LIST_DIR}/trace_test.py $<TARGET_FILE:report_calls>)
