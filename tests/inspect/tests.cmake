# tutti check and tutti ls. The harness runs the first on every test's files.
add_dependencies(test_programs tutti-check tutti-ls)
add_stock_program(inspect_specimens inspect/specimens.c)
add_stock_program(inspect_samples corpus/samples.c corpus/settings.c)
add_stock_program(inspect_flips inspect/flips.c)
add_executable(inspect_damage inspect/damage.c inspect/patient.c)
target_link_libraries(inspect_damage PRIVATE internals PkgConfig::cmocka)
keep_for_tests(inspect_damage)

foreach(name damage flips samples corpus)
    register_test(inspect/${name}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/inspect/run ${PROJECT_BINARY_DIR} ${name})
endforeach()
register_test(inspect/commands
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/inspect/commands ${PROJECT_BINARY_DIR})
