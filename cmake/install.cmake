# Installs the layout of the build tree. packaging/root.cmake chooses its folder within the prefix.
install(CODE "include([[${PROJECT_SOURCE_DIR}/packaging/root.cmake]])
    tutti_enter_root(${mpi_family})")

get_property(tools GLOBAL PROPERTY TUTTI_TOOLS)
install(TARGETS tutti DESTINATION bin)
install(TARGETS ${tools} DESTINATION libexec)
install(TARGETS tutti-audit hdf5_310 hdf5_320 hdf5_static hdf5_hl_310 hdf5_hl_320 hdf5_hl_static
    DESTINATION lib)

set(built ${PROJECT_BINARY_DIR})
install(PROGRAMS ${built}/bin/h5pcc ${built}/bin/h5cc DESTINATION bin)
install(FILES ${built}/lib/libhdf5.so ${built}/lib/libhdf5_hl.so ${built}/lib/libhdf5.settings
    DESTINATION lib)
install(DIRECTORY ${built}/lib/pkgconfig ${built}/lib/cmake DESTINATION lib)
install(DIRECTORY include DESTINATION .)
install(FILES docs/tutti.1 DESTINATION share/man/man1)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION share/doc/tutti)
install(DIRECTORY docs DESTINATION share/doc/tutti PATTERN tutti.1 EXCLUDE)
install(DIRECTORY examples DESTINATION share/doc/tutti FILES_MATCHING PATTERN "parallel_write.*")

install(CODE "tutti_leave_root(${mpi_family})")
