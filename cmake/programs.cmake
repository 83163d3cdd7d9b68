# A program on the public API. DT_RPATH, unlike DT_RUNPATH, also serves the libraries it loads.
function(add_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE hdf5_hl_320 m)
    target_link_options(${name} PRIVATE LINKER:--disable-new-dtags)
endfunction()
