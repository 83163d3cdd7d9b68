# The tests behind docs/reliability.md.
set(faults ${CMAKE_CURRENT_SOURCE_DIR}/faults)
set(workload_sources ${faults}/calls.c ${faults}/run.c ${faults}/workloads.c)

add_stock_program(faults_judge ${faults}/judge.c ${faults}/snapshot.c ${workload_sources})

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${faults}/interpose.c)
file(STRINGS ${faults}/interpose.c wrapped REGEX "^WRAP\\(")
list(TRANSFORM wrapped REPLACE "^WRAP\\([^,]*, ([A-Za-z_]+),.*" "-Wl,--wrap=\\1")
add_library(faults_rig OBJECT EXCLUDE_FROM_ALL
    ${faults}/interpose.c ${faults}/rig.c ${workload_sources})
target_link_libraries(faults_rig PUBLIC internals)
target_link_options(faults_rig INTERFACE ${wrapped})
if(TUTTI_SANITIZE MATCHES address)
    target_sources(faults_rig PRIVATE ${harness}/mpi_leaks.c)
endif()

add_program(faults_victim ${faults}/victim.c ${workload_sources})
keep_for_tests(faults_victim)

foreach(name replay inject growth)
    add_executable(faults_${name} ${faults}/${name}.c)
    target_link_libraries(faults_${name} PRIVATE faults_rig)
    keep_for_tests(faults_${name})
endforeach()

# Further arguments are settings for the test's environment.
function(register_fault_test label name ranks)
    register_test(faults/${label} TIMEOUT 240 ENVIRONMENT ${ARGN}
        COMMAND ${faults}/judged $<TARGET_FILE:faults_judge> ${ranks} $<TARGET_FILE:faults_${name}>)
endfunction()

register_fault_test(replay/serial replay 0)
register_fault_test(replay/durable replay 0 TUTTI_DURABLE=1 FAULTS_ONE_IN=4 FAULTS_SEED=1)
register_fault_test(replay/host replay 2 FAULTS_ONE_IN=6 FAULTS_SEED=5)
register_fault_test(replay/spread replay 2 TUTTI_RANKS_PER_HOST=1 FAULTS_ONE_IN=10 FAULTS_SEED=3)
register_fault_test(inject/serial inject 0 FAULTS_TRIES=4 FAULTS_SEED=2)
register_fault_test(inject/host inject 2 FAULTS_ONLY=simulate/earliest FAULTS_TRIES=6)
register_fault_test(inject/spread inject 2 TUTTI_RANKS_PER_HOST=1 FAULTS_ONLY=simulate/v110
    FAULTS_TRIES=2)
register_fault_test(inject/strings inject 2 FAULTS_ONLY=overwrite_strings/stock_latest FAULTS_KIND=1
    FAULTS_FULL=1)
register_fault_test(inject/unstored inject 2 FAULTS_ONLY=overwrite_compressed/stock_earliest
    FAULTS_KIND=3 FAULTS_FULL=1)
register_fault_test(inject/threads inject 0 TUTTI_THREADS=4 FAULTS_ONLY=bulk/v110 FAULTS_KIND=2
    FAULTS_TRIES=2)
register_test(faults/growth COMMAND ${harness}/serial $<TARGET_FILE:faults_growth> 0)
register_test(faults/kills ENVIRONMENT FAULTS_KILLS=10 "FAULTS_RANKS=0 0 0 0 2"
    COMMAND ${faults}/kills $<TARGET_FILE:faults_judge> $<TARGET_FILE:faults_victim>)
