# libhdf5.a and libhdf5_hl.a, with the ABI of 2.x. Each holds one object in which only the public
# names are global, so that a program may have a `buffer_free` of its own.
file(READ ${PROJECT_SOURCE_DIR}/cmake/exports_320.map exports)
string(REGEX MATCHALL "H5[A-Za-z0-9_]+" hide_older_names "${exports}")
list(TRANSFORM hide_older_names PREPEND --localize-symbol=)

function(tutti_add_archive name)
    set(object ${PROJECT_BINARY_DIR}/${name}.o)
    list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE parts)
    # A section group would let the linker drop our copy of what is now a local symbol.
    add_custom_command(OUTPUT ${object} DEPENDS ${ARGN} ${parts} COMMAND_EXPAND_LISTS VERBATIM
        COMMAND ${CMAKE_LINKER} -r -o ${object} ${parts}
        COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${hide_older_names} --remove-section=.group
            ${object})
    add_library(${name}_static STATIC ${object})
    set_target_properties(${name}_static PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C
        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endfunction()

tutti_add_archive(hdf5 tutti_core tutti_unsupported tutti_abi_320)
target_link_libraries(hdf5_static PRIVATE tutti_internal_headers INTERFACE tutti_public_headers)
tutti_add_archive(hdf5_hl tutti_highlevel)
target_link_libraries(hdf5_hl_static PUBLIC hdf5_static)
