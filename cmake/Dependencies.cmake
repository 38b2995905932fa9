# Finds the libraries, and makes sure that they are new enough and suit the MPI in use.

# On Debian, Open MPI takes the plain names as soon as any package pulls it in.
if(NOT MPI_C_COMPILER AND NOT DEFINED MPI_EXECUTABLE_SUFFIX AND EXISTS /usr/bin/mpicc.mpich)
  set(MPI_EXECUTABLE_SUFFIX .mpich CACHE STRING "Which of Debian's MPI builds to use")
endif()
if(NOT DEFINED MPI_EXECUTABLE_SUFFIX AND MPI_C_COMPILER MATCHES "mpicc(\\.(mpich|openmpi))$")
  set(MPI_EXECUTABLE_SUFFIX ${CMAKE_MATCH_1} CACHE STRING "Which of Debian's MPI builds to use")
endif()
# FindMPI would take the first launcher on the PATH, whichever MPI that belongs to.
if(IS_ABSOLUTE "${MPI_C_COMPILER}")
  get_filename_component(folder ${MPI_C_COMPILER} DIRECTORY)
  find_program(MPIEXEC_EXECUTABLE mpiexec${MPI_EXECUTABLE_SUFFIX} PATHS ${folder} NO_DEFAULT_PATH)
endif()
# Muntin uses no MPI-IO, so without an HDF5 for this MPI a serial one is taken.
if(MPI_EXECUTABLE_SUFFIX AND NOT HDF5_ROOT AND NOT DEFINED ENV{HDF5_ROOT})
  find_program(HDF5_C_COMPILER_EXECUTABLE h5pcc${MPI_EXECUTABLE_SUFFIX})
endif()

find_package(MPI REQUIRED COMPONENTS C)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(HDF5 REQUIRED COMPONENTS C)

# Stops unless the macros in a library's header make up a version of at least `least`.
function(muntin_check_version library least cure header)
  set(parts "")
  foreach(macro ${ARGN})
    file(STRINGS ${header} line REGEX "^#[ \t]*define[ \t]+${macro}[ \t]+[0-9]")
    string(REGEX MATCH "${macro}[ \t]+([0-9]+)" _ "${line}")
    list(APPEND parts ${CMAKE_MATCH_1})
  endforeach()
  list(JOIN parts . version)
  if(version VERSION_LESS least)
    message(FATAL_ERROR "Muntin needs ${library} ${least} or later, but ${header} is of version "
                        "\"${version}\". In a new build folder, set ${cure} to a newer one's prefix.")
  endif()
endfunction()

find_file(HDF5_VERSION_HEADER H5public.h PATHS ${HDF5_C_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE
          REQUIRED)
muntin_check_version(HDF5 1.10.7 HDF5_ROOT ${HDF5_VERSION_HEADER} # for H5Pset_file_locking
                     H5_VERS_MAJOR H5_VERS_MINOR H5_VERS_RELEASE)

# The MPI libraries that shared libraries name in their SONAME or NEEDED entries.
function(muntin_mpi_names result entry)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${ARGN} OUTPUT_VARIABLE headers ERROR_QUIET)
  string(REGEX MATCHALL "${entry} +libmpi(ch)?\\.so[.0-9]*" names "${headers}")
  list(TRANSFORM names REPLACE "${entry} +" "")
  list(REMOVE_DUPLICATES names)
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

# A mix links without complaint, and crashes when the first file is opened.
if(CMAKE_OBJDUMP)
  muntin_mpi_names(our_mpi SONAME ${MPI_C_LIBRARIES})
  muntin_mpi_names(their_mpi NEEDED ${HDF5_C_LIBRARIES})
  if(our_mpi AND their_mpi AND NOT our_mpi STREQUAL their_mpi)
    list(GET HDF5_C_LIBRARIES 0 library)
    message(FATAL_ERROR "${library} was built for another MPI: it needs ${their_mpi}, but "
                        "${MPI_C_COMPILER} links ${our_mpi}. In a new build folder, set HDF5_ROOT "
                        "to a serial HDF5, or to one for this MPI.")
  endif()
endif()

add_library(Muntin::hdf5 INTERFACE IMPORTED)
target_include_directories(Muntin::hdf5 INTERFACE ${HDF5_C_INCLUDE_DIRS})
target_link_libraries(Muntin::hdf5 INTERFACE ${HDF5_C_LIBRARIES})

if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
  # GCC takes MPI_STATUSES_IGNORE for an array of no size, and warns.
  add_compile_options(--param=min-pagesize=0)
endif()

# SCOTCH ships no CMake or pkg-config file.
find_path(SCOTCH_INCLUDE_DIR scotch.h PATH_SUFFIXES scotch REQUIRED)
muntin_check_version(SCOTCH 7.0 CMAKE_PREFIX_PATH ${SCOTCH_INCLUDE_DIR}/scotch.h # for SCOTCH_Context
                     SCOTCH_VERSION SCOTCH_RELEASE)
find_library(SCOTCH_LIBRARY scotch REQUIRED)
find_library(SCOTCH_ERROR_LIBRARY scotcherr REQUIRED) # the handler that returns, where others exit
add_library(Muntin::scotch INTERFACE IMPORTED)
target_include_directories(Muntin::scotch INTERFACE ${SCOTCH_INCLUDE_DIR})
target_link_libraries(Muntin::scotch INTERFACE ${SCOTCH_LIBRARY} ${SCOTCH_ERROR_LIBRARY})

# PT-Scotch has the same trap as HDF5, but Muntin can do without it.
set(MUNTIN_PTSCOTCH AUTO CACHE STRING "Use PT-Scotch: ON, OFF, or AUTO if it links the MPI in use")
if(MUNTIN_PTSCOTCH)
  get_filename_component(folder ${SCOTCH_LIBRARY} DIRECTORY)
  find_library(PTSCOTCH_LIBRARY ptscotch PATHS ${folder} NO_DEFAULT_PATH) # of the same release
  set(their_mpi "")
  if(PTSCOTCH_LIBRARY AND CMAKE_OBJDUMP)
    muntin_mpi_names(their_mpi NEEDED ${PTSCOTCH_LIBRARY})
  endif()
  if(NOT PTSCOTCH_LIBRARY OR NOT EXISTS ${SCOTCH_INCLUDE_DIR}/ptscotch.h)
    set(obstacle "it is not installed beside ${SCOTCH_LIBRARY}")
  elseif(our_mpi AND their_mpi AND NOT our_mpi STREQUAL their_mpi)
    set(obstacle "it needs ${their_mpi}, but ${MPI_C_COMPILER} links ${our_mpi}")
  elseif(MUNTIN_PTSCOTCH STREQUAL AUTO AND NOT (our_mpi AND their_mpi))
    set(obstacle "its MPI is unknown; if that is the one in use, set MUNTIN_PTSCOTCH=ON")
  endif()
  if(NOT obstacle)
    set_property(TARGET Muntin::scotch PROPERTY INTERFACE_LINK_LIBRARIES ${PTSCOTCH_LIBRARY}
                                                ${SCOTCH_LIBRARY} ${SCOTCH_ERROR_LIBRARY})
    target_compile_definitions(Muntin::scotch INTERFACE MTN_PTSCOTCH)
  elseif(MUNTIN_PTSCOTCH STREQUAL AUTO)
    message(STATUS "Going without PT-Scotch: ${obstacle}")
  else()
    message(FATAL_ERROR "Cannot use PT-Scotch: ${obstacle}")
  endif()
endif()

# Debian's SuperLU 5 ships no CMake or pkg-config file.
find_path(SUPERLU_INCLUDE_DIR slu_ddefs.h PATH_SUFFIXES superlu REQUIRED)
find_library(SUPERLU_LIBRARY superlu REQUIRED)
add_library(Muntin::superlu INTERFACE IMPORTED)
target_include_directories(Muntin::superlu INTERFACE ${SUPERLU_INCLUDE_DIR})
target_link_libraries(Muntin::superlu INTERFACE ${SUPERLU_LIBRARY})

find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
add_library(Muntin::csv INTERFACE IMPORTED)
target_include_directories(Muntin::csv INTERFACE ${CSV_INCLUDE_DIR})
target_link_libraries(Muntin::csv INTERFACE ${CSV_LIBRARY})

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
include_directories(SYSTEM ${XXHASH_INCLUDE_DIR} ${RANDOM123_INCLUDE_DIR})

find_package(PkgConfig REQUIRED)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(MUPARSER REQUIRED IMPORTED_TARGET muparser)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
add_library(Muntin::blas INTERFACE IMPORTED)
target_link_libraries(Muntin::blas INTERFACE PkgConfig::OPENBLAS)

add_library(Muntin::fftw INTERFACE IMPORTED)
if(MUNTIN_FFTW)
  pkg_check_modules(FFTW IMPORTED_TARGET fftw3>=3.3.9) # for fftw_planner_nthreads
  if(NOT FFTW_FOUND)
    message(FATAL_ERROR "Muntin's transforms need FFTW 3.3.9 or later. Install it, or set "
                        "MUNTIN_FFTW=OFF to go without them.")
  endif()
  target_link_libraries(Muntin::fftw INTERFACE PkgConfig::FFTW)
  target_compile_definitions(Muntin::fftw INTERFACE MTN_FFTW)
endif()
