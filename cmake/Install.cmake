# Installs Muntin, describes it to CMake and pkg-config, and packs it as a .deb.
# The build folder has the same shape as an installation, so that it can be used in place.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Programs find the library wherever the installation is moved, and it finds the MPI it was built on.
set(apps muntin-fem muntin-fractal muntin-matmul muntin-nbody)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(${apps} PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
set_target_properties(${apps} muntin muntin-tool PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS muntin muntin_static muntin_interop muntin-tool EXPORT Muntin
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS ${apps})
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/muntin/ apps/fem/cases examples
        DESTINATION share/muntin PATTERN __pycache__ EXCLUDE PATTERN library.txt EXCLUDE)

set(package share/muntin/python/muntin)
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_PREFIX}/${package} ${CMAKE_INSTALL_FULL_LIBDIR})
muntin_install_library_txt(${package} ${to_library})
if(CMAKE_INSTALL_PREFIX STREQUAL /usr AND EXISTS /etc/debian_version) # for a plain "import muntin"
  file(WRITE ${PROJECT_BINARY_DIR}/muntin.pth "../../../share/muntin/python\n")
  install(FILES ${PROJECT_BINARY_DIR}/muntin.pth DESTINATION lib/python3/dist-packages)
endif()

install(DIRECTORY docs/man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/muntin PATTERN man EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/muntin)
file(CREATE_LINK ../../muntin/examples ${PROJECT_BINARY_DIR}/examples-link SYMBOLIC) # for its links
install(FILES ${PROJECT_BINARY_DIR}/examples-link DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/muntin
        RENAME examples)

set(here ${PROJECT_BINARY_DIR}/lib/cmake/Muntin)
configure_file(cmake/MuntinConfig.cmake.in ${here}/MuntinConfig.cmake @ONLY)
write_basic_package_version_file(${here}/MuntinConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
export(EXPORT Muntin NAMESPACE Muntin:: FILE ${here}/MuntinTargets.cmake)
install(EXPORT Muntin NAMESPACE Muntin:: FILE MuntinTargets.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Muntin)
install(FILES ${here}/MuntinConfig.cmake ${here}/MuntinConfigVersion.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Muntin)

file(RELATIVE_PATH to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
get_target_property(links muntin_static MUNTIN_LINKS)
list(TRANSFORM links REPLACE "^([^/-].*)" "-l\\1")
list(JOIN links " " links)
list(JOIN muntin_user_flags " " flags)
configure_file(cmake/muntin.pc.in muntin.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/muntin.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(TARGET muntin_fortran)
  set(modules ${CMAKE_INSTALL_LIBDIR}/muntin/fortran)
  install(TARGETS muntin_fortran EXPORT Muntin INCLUDES DESTINATION ${modules})
  install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/muntin/fortran/ DESTINATION ${modules})
  list(JOIN muntin_fortran_flags " " flags)
  list(JOIN muntin_fortran_arch " " arch)
  configure_file(cmake/muntin-fortran.pc.in muntin-fortran.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/muntin-fortran.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME muntin)
set(CPACK_PACKAGE_CONTACT "Muntin's maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "A framework for solvers in C, Fortran or Python that give the same bits on any\n"
    "MPI ranks and OpenMP threads, with apps for finite elements, gravity, dense\n"
    "products and fractals.")
string(JOIN "" CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # so that removing it runs ldconfig
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/debian/postinst
                                       ${PROJECT_SOURCE_DIR}/packaging/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
if(MPI_EXECUTABLE_SUFFIX STREQUAL .openmpi)
  set(mpi openmpi)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
else()
  set(mpi mpich)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS mpich)
endif()
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS cmake gcc gfortran libc6-dev lib${mpi}-dev make
       pkgconf python3-cffi python3-h5py python3-matplotlib python3-meshio python3-numba python3-numpy)
# The -dev packages are for linking the static library.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS gmsh python3-mpi4py libcsv-dev libfftw3-dev
       libhdf5-${mpi}-dev libhwloc-dev libjansson-dev libopenblas-dev libscotch-dev libsuperlu-dev
       libyaml-dev zlib1g-dev)
include(CPack)
