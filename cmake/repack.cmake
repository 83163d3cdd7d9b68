# tutti repack. The library hides src/base, so the program links what it needs of that itself.
file(GLOB base_sources CONFIGURE_DEPENDS src/base/*.c)
add_library(tutti_repack_base STATIC ${base_sources})
target_link_libraries(tutti_repack_base PUBLIC tutti_internal_headers)

file(GLOB repack_sources CONFIGURE_DEPENDS src/repack/*.c)
tutti_add_tool(repack ${repack_sources})
target_link_libraries(tutti-repack PRIVATE hdf5_320 tutti_repack_base)
target_compile_definitions(tutti-repack PRIVATE TUTTI_RELEASE="${PROJECT_VERSION}")
