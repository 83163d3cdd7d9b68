# A sanitized program does not start with the loader module that `tutti run` adds.
if(NOT TUTTI_SANITIZE)
    register_test(cli/manners COMMAND ${CMAKE_CURRENT_LIST_DIR}/manners_test ${PROJECT_BINARY_DIR}
        $<TARGET_FILE:report_calls>)
endif()
