# Each MPI test runs at each of its rank counts, through each back end.
set(back_end_host "")
set(back_end_mpiio TUTTI_BACKEND=mpiio)
set(back_end_spread TUTTI_RANKS_PER_HOST=1)
set(back_end_windowless TUTTI_RANKS_PER_HOST=1 TUTTI_WINDOW=0)

# MPICH spins while it waits, so it crawls when there are more ranks than cores.
set(most_ranks 1000)
if(TUTTI_MPI_PACKAGE MATCHES mpich AND NOT TUTTI_SLOW_TESTS)
    set(most_ranks 3)
endif()

# Further arguments are settings for the test's environment.
function(register_parallel_test label name seconds ranks back_ends)
    set(checker "")
    if(TARGET parallel_${name}_check)
        set(checker $<TARGET_FILE:parallel_${name}_check>)
    endif()
    math(EXPR timeout "2 * ${seconds}")
    foreach(back_end IN LISTS back_ends)
        register_test(${label}/${ranks}/${back_end} TIMEOUT ${timeout}
            COMMAND ${harness}/parallel ${seconds} ${ranks} $<TARGET_FILE:parallel_${name}> ${checker}
            ENVIRONMENT ${back_end_${back_end}} ${ARGN})
    endforeach()
endfunction()

# Sets `out` to the counts on the source's "Ranks:" line, less those that this MPI is spared.
function(read_rank_counts out source)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(STRINGS ${source} line REGEX "Ranks:( [0-9]+)+" LIMIT_COUNT 1)
    string(REGEX MATCH "Ranks:( [0-9]+)+" line "${line}")
    string(REGEX MATCHALL "[0-9]+" named "${line}")
    if(NOT named)
        set(named 3)
    endif()
    set(counts "")
    foreach(count IN LISTS named)
        if(count LESS_EQUAL most_ranks)
            list(APPEND counts ${count})
        endif()
    endforeach()
    if(NOT counts)
        list(GET named 0 counts)
    endif()
    set(${out} ${counts} PARENT_SCOPE)
endfunction()

find_names(names parallel _check.c)
foreach(name IN LISTS names)
    add_stock_program(parallel_${name}_check parallel/${name}_check.c)
endforeach()

add_support(parallel hdf5_hl_320 example_parts)
if(TUTTI_SANITIZE MATCHES address)
    target_sources(parallel_support INTERFACE ${harness}/mpi_leaks.c)
endif()
find_names(names parallel _test.c)
foreach(name IN LISTS names)
    add_program(parallel_${name} parallel/${name}_test.c)
    target_link_libraries(parallel_${name} PRIVATE parallel_support)
    keep_for_tests(parallel_${name})
    read_rank_counts(counts ${CMAKE_CURRENT_SOURCE_DIR}/parallel/${name}_test.c)
    # MPI-IO on one host, and the want of a window, need not be tried at every count.
    list(LENGTH counts length)
    math(EXPR middle "${length} / 2")
    list(GET counts ${middle} middle)
    foreach(ranks IN LISTS counts)
        set(back_ends host spread)
        if(ranks EQUAL middle OR TUTTI_SLOW_TESTS)
            list(APPEND back_ends mpiio windowless)
        endif()
        register_parallel_test(parallel/${name} ${name} 120 ${ranks} "${back_ends}")
    endforeach()
endforeach()

# These run one at a time: each takes 7 GiB of memory and 6 GiB of disk.
if(TUTTI_LARGE_TESTS)
    foreach(layout compressed chunked contiguous)
        register_parallel_test(large/${layout} memory 300 2 "host;spread"
            MEMORY_MIB=3072 MEMORY_LAYOUT=${layout})
        set_tests_properties(large/${layout}/2/host large/${layout}/2/spread
            PROPERTIES RUN_SERIAL ON)
    endforeach()
endif()
