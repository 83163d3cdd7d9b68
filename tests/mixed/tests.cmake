function(add_mixed_test name checker)
    add_program(mixed_${name} mixed/${name}.c mixed/model.c)
    target_link_libraries(mixed_${name} PRIVATE PkgConfig::zlib)
    keep_for_tests(mixed_${name})
    add_stock_program(mixed_${name}_stock mixed/${checker}.c mixed/model.c)
    register_test(mixed/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/mixed/run
        $<TARGET_FILE:mixed_${name}> $<TARGET_FILE:mixed_${name}_stock>)
endfunction()

add_mixed_test(random check)
add_mixed_test(cases cases)
