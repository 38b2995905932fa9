# Builds framework/, without threads, with the shims and experiments, as one module for smpirun.
cmake_minimum_required(VERSION 3.21)
project(MuntinSimulation LANGUAGES C)

set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_path(SMPI_INCLUDE_DIR smpi.h PATH_SUFFIXES smpi REQUIRED)
find_library(SIMGRID_LIBRARY simgrid REQUIRED)
find_path(SCOTCH_INCLUDE_DIR scotch.h PATH_SUFFIXES scotch REQUIRED)
find_path(SUPERLU_INCLUDE_DIR slu_ddefs.h PATH_SUFFIXES superlu REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(OTHERS REQUIRED IMPORTED_TARGET fftw3 hwloc jansson openblas yaml-0.1)

get_filename_component(root ../.. ABSOLUTE)
set(layers runtime comm field solvers grid adaptive fft particles pic dense farm)
list(TRANSFORM layers PREPEND ${root}/framework/)
list(TRANSFORM layers APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE library CONFIGURE_DEPENDS ${patterns})
list(APPEND library ${root}/partition/scotch/dissect.c ${root}/partition/scotch/scotch_context.c)
file(GLOB shims CONFIGURE_DEPENDS shims/*.c)
file(GLOB experiments CONFIGURE_DEPENDS experiments/*.c)

add_library(simulation MODULE ${library} ${shims} ${experiments})
target_include_directories(simulation PRIVATE ${root}/include ${layers} shims)
target_include_directories(simulation SYSTEM PRIVATE ${SMPI_INCLUDE_DIR} ${SCOTCH_INCLUDE_DIR}
                                                     ${SUPERLU_INCLUDE_DIR})
target_compile_definitions(simulation PRIVATE _GNU_SOURCE MTN_FFTW)
target_compile_options(simulation PRIVATE -ffp-contract=off -fno-math-errno -fopenmp-simd
                                          -fno-semantic-interposition)
set_source_files_properties(${shims} ${experiments} PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra")
target_link_libraries(simulation PRIVATE ${SIMGRID_LIBRARY} PkgConfig::OTHERS superlu scotch
                                         scotcherr m ${CMAKE_DL_LIBS})

# A shim takes the place of MPI's or the system's function of its name, inside this module only.
# One that opens with WRAP(name) stands between the library's own files.
target_link_options(simulation PRIVATE LINKER:-Bsymbolic LINKER:-z,defs)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shims} ${experiments})
foreach(source ${shims} ${experiments})
  file(STRINGS ${source} wrapped REGEX "^WRAP\\(")
  string(REGEX MATCHALL "(mtn|cblas)_[a-z_]+" wrapped "${wrapped}")
  list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
  target_link_options(simulation PRIVATE ${wrapped})
endforeach()
