# Each tests/FOLDER/test_NAME.c runs on several layouts, as FOLDER.NAME.RANKSxTHREADS.
# Each tests/FOLDER/test_NAME.py launches programs itself, and runs as FOLDER.NAME.
# Either may lie in a subfolder, which is no part of its name.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(MUNTIN_PYTHON python3 HINTS /usr/bin REQUIRED DOC "With pytest, NumPy and h5py")

set(layouts 1x1 1x3 2x1 3x2 7x1)
set(environment
    OMP_WAIT_POLICY=passive PYTHONDONTWRITEBYTECODE=1 MUNTIN_BUILD=${PROJECT_BINARY_DIR}
    MUNTIN_MPIEXEC=${MPIEXEC_EXECUTABLE})
# Tests use none of the developer's profiles, and start sooner without hwloc's plugins.
set(nowhere ${CMAKE_CURRENT_BINARY_DIR}/absent)
list(APPEND environment XDG_CONFIG_HOME=${nowhere} MUNTIN_SITE=${nowhere} MUNTIN_PLATFORM=
     HWLOC_PLUGINS_PATH=${nowhere})
list(APPEND environment SLURM_CONF=/dev/null) # nor do they ask a site's Slurm
# Open MPI would refuse root and crowded cores, bind ranks, probe networks and explain each failure.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
check_symbol_exists(OPEN_MPI mpi.h MUNTIN_OPEN_MPI)
if(MUNTIN_OPEN_MPI)
  list(APPEND environment MUNTIN_OPEN_MPI=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
       OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
       OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_orte_execute_quiet=1
       PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_prte_execute_quiet=1)
endif()
if(NOT MUNTIN_FFTW)
  list(APPEND environment MUNTIN_NO_FFTW=1)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(test_support STATIC support/parallel.c support/containers.c)
target_include_directories(test_support PUBLIC support)
target_link_libraries(test_support PUBLIC muntin_inside PkgConfig::CMOCKA)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
if(NOT MUNTIN_FFTW)
  list(FILTER sources EXCLUDE REGEX ^fft/)
endif()
foreach(source ${sources})
  string(REGEX REPLACE "([^/]*).*/test_(.*)\\.c" "\\1.\\2" name ${source})
  # Helpers that the tests of one folder share.
  get_filename_component(folder ${source} DIRECTORY)
  file(GLOB shared CONFIGURE_DEPENDS ${folder}/shared_*.c)
  add_executable(${name} ${source} ${shared})
  target_link_libraries(${name} PRIVATE test_support)
  foreach(layout ${layouts})
    string(REGEX MATCH "(.*)x(.*)" _ ${layout})
    add_test(NAME ${name}.${layout} COMMAND ${MPIEXEC_EXECUTABLE} -n ${CMAKE_MATCH_1}
                                            $<TARGET_FILE:${name}>)
    set(settings ${environment} MUNTIN_THREADS=${CMAKE_MATCH_2})
    if(layout STREQUAL 7x1)
      list(APPEND settings MPIR_CVAR_NUM_CLIQUES=2) # MPICH then sees two nodes
      set_tests_properties(${name}.${layout} PROPERTIES LABELS slow)
    endif()
    set_tests_properties(${name}.${layout} PROPERTIES ENVIRONMENT "${settings}" TIMEOUT 180)
  endforeach()
endforeach()
target_compile_definitions(mesh.probes
                           PRIVATE VERSION_1="${CMAKE_CURRENT_SOURCE_DIR}/compatibility/version_1")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/apps/nbody/gravity/*.c)
target_sources(apps.nbody_due PRIVATE ${sources} ${PROJECT_SOURCE_DIR}/apps/nbody/bodies.c)
target_include_directories(apps.nbody_due PRIVATE ${PROJECT_SOURCE_DIR}/apps/nbody)
target_link_libraries(apps.nbody_due PRIVATE muntin-nbody-256 muntin-nbody-512)
target_sources(tools.tune_search PRIVATE ${PROJECT_SOURCE_DIR}/tools/tune/search.c)
target_include_directories(tools.tune_search PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_sources(tools.scale_fit PRIVATE ${PROJECT_SOURCE_DIR}/tools/scale/fit.c)
target_include_directories(tools.scale_fit PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_sources(tools.probe_fit PRIVATE ${PROJECT_SOURCE_DIR}/tools/probe/fit.c)
target_include_directories(tools.probe_fit PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_link_options(field.algebra PRIVATE LINKER:--wrap=calloc)
target_link_options(comm.exchange PRIVATE LINKER:--wrap=calloc) # to count allocations
target_link_options(field.transfer PRIVATE LINKER:--wrap=calloc)
target_link_options(field.loop PRIVATE LINKER:--wrap=mtn_exchange_begin,--wrap=mtn_exchange_end)
target_link_options(grid.traffic PRIVATE LINKER:--wrap=mtn_exchange_begin) # to count exchanges
if(MUNTIN_FFTW)
  find_library(FFTW_THREADS_LIBRARY fftw3_omp HINTS ${FFTW_LIBDIR} REQUIRED)
  target_link_libraries(fft.transform PRIVATE ${FFTW_THREADS_LIBRARY})
endif()

# scripts/fuzz builds the fuzz targets; this tells clang-tidy how to read them.
file(GLOB sources CONFIGURE_DEPENDS fuzz/*.c)
add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(fuzz_sources PRIVATE ${PROJECT_SOURCE_DIR}/apps/fem
                                                ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(fuzz_sources PRIVATE muntin_inside)

# The tests of an installation build this; here too, the target is for clang-tidy.
add_library(install_sources OBJECT EXCLUDE_FROM_ALL install/parts/parts.c)
target_link_libraries(install_sources PRIVATE muntin_public)

# Programs that Python tests launch.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS program_*.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE muntin MPI::MPI_C OpenMP::OpenMP_C)
endforeach()

if(TARGET muntin_fortran)
  add_subdirectory(fortran)
endif()

# Programs written for release 1.0, built as a user would: with the compiler's own dialect.
file(ARCHIVE_EXTRACT INPUT ${CMAKE_CURRENT_SOURCE_DIR}/compatibility/version_1/examples.tar.gz
     DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/examples_1)
file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/examples_1/*.c faults/programs/*.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(program_1_${name} ${source})
  target_link_libraries(program_1_${name} PRIVATE muntin)
  set_target_properties(program_1_${name} PROPERTIES C_EXTENSIONS ON)
  target_compile_options(program_1_${name} PRIVATE -U_GNU_SOURCE -O1 -Wno-unused-parameter
                         -Wno-unused-variable -Wno-misleading-indentation -Wno-format)
endforeach()
target_link_libraries(program_1_own_mpi PRIVATE Muntin::interop)

add_library(preload_disk MODULE io/run/preload_disk.c)
target_compile_definitions(preload_disk PRIVATE _GNU_SOURCE)
set_target_properties(preload_disk PROPERTIES C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(preload_traps MODULE faults/preload_traps.c)
target_compile_definitions(preload_traps PRIVATE _GNU_SOURCE)
target_link_libraries(preload_traps PRIVATE m)
set_target_properties(preload_traps PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Programs again, linked so that a test can take memory from Muntin alone.
foreach(program muntin-fem muntin-fractal muntin-matmul muntin-nbody example-blast example-bratu
                example-cavity example-lennard-jones example-sph example-stokes example-turbulence
                example-two-stream program_fronts program_gather)
  string(REGEX REPLACE "^(muntin|example|program)." "" app ${program})
  string(REPLACE - _ app ${app})
  get_target_property(uses ${program} LINK_LIBRARIES)
  list(REMOVE_ITEM uses muntin)
  add_executable(program_starved_${app} apps/starve.c $<TARGET_OBJECTS:${program}>)
  target_link_libraries(program_starved_${app} PRIVATE muntin_inside ${uses})
  target_link_options(program_starved_${app} PRIVATE LINKER:--wrap=main,--wrap=calloc,--wrap=sysconf)
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
if(NOT MUNTIN_OPEN_MPI)
  list(FILTER sources EXCLUDE REGEX ^openmpi/)
endif()
if(NOT TARGET muntin_fortran)
  list(FILTER sources EXCLUDE REGEX "^fortran/test_(module|layouts)")
endif()
list(FILTER sources EXCLUDE REGEX "^(cluster|nfs|paraview|slurm)/") # legs of .ci/run run these
foreach(source ${sources})
  string(REGEX REPLACE "([^/]*).*/test_(.*)\\.py" "\\1.\\2" name ${source})
  add_test(NAME ${name} COMMAND ${MUNTIN_PYTHON} -m pytest -q -rs -p no:cacheprovider ${source}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 500
                                          SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endforeach()

# Like the C tests on seven ranks, these are left to `.ci/run slow`, unless they are asked for.
set_tests_properties(
  adaptive.blast_layouts adaptive.output apps.example_layouts apps.fem_bracket
  apps.fem_kinds_layouts apps.fem_modes apps.fem_rounding apps.fem_stress apps.fem_touching
  apps.memory_solvers apps.nbody_block_layouts apps.nbody_blocks apps.nbody_radau_layouts
  apps.nbody_range apps.nbody_snapshots apps.nbody_tree compatibility.version_2
  compatibility.viewers install.install io.foreign_formats io.gmsh io.kills_solvers io.series
  languages.one_digest manual.pages newcomers.blob newcomers.convection newcomers.reaction
  pic.layouts python.kernels results.convert results.show runtime.failure runtime.signals
  solvers.fem_rod time.runs tools.batch tools.verify
  PROPERTIES LABELS slow)
if(TARGET muntin_fortran)
  set_tests_properties(fortran.layouts PROPERTIES LABELS slow)
endif()
