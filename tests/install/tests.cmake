# A sanitized library cannot be linked into the plain programs that this test makes.
if(NOT TUTTI_SANITIZE)
    register_test(install/build_tree
        COMMAND ${CMAKE_CURRENT_LIST_DIR}/build_tree_test ${PROJECT_BINARY_DIR})
endif()
