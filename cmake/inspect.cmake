# tutti check and tutti ls. Each has the library's objects in it, for the decoders.
file(GLOB check_sources CONFIGURE_DEPENDS src/inspect/check*.c)
file(GLOB ls_sources CONFIGURE_DEPENDS src/inspect/ls*.c)
file(GLOB inspect_sources CONFIGURE_DEPENDS src/inspect/*.c)
list(REMOVE_ITEM inspect_sources ${check_sources} ${ls_sources})
tutti_add_objects(tutti_inspect ${inspect_sources})

foreach(tool check ls)
    tutti_add_tool(${tool} ${${tool}_sources} $<TARGET_OBJECTS:tutti_inspect>
        $<TARGET_OBJECTS:tutti_core> $<TARGET_OBJECTS:tutti_unsupported>
        $<TARGET_OBJECTS:tutti_abi_320>)
    target_link_libraries(tutti-${tool} PRIVATE tutti_internal_headers)
endforeach()

# Filter plugins call the API of the program that loads them.
set_target_properties(tutti-check PROPERTIES ENABLE_EXPORTS ON)
target_link_options(tutti-ls PRIVATE LINKER:--gc-sections)
