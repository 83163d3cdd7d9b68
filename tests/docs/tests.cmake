register_test(docs/compatibility
    COMMAND ${CMAKE_CURRENT_LIST_DIR}/compatibility_test ${PROJECT_BINARY_DIR})
