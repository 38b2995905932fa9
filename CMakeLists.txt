cmake_minimum_required(VERSION 3.21)
project(Muntin VERSION 0.1.0 LANGUAGES C)

option(MUNTIN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MUNTIN_BENCHMARKS "Build Muntin's side of the benchmarks" OFF)
option(MUNTIN_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

# A layer sees its own folder and those of the layers under it, and no other.
muntin_layer(runtime framework/runtime USES PkgConfig::YAML PkgConfig::JANSSON PkgConfig::HWLOC
             ${CMAKE_DL_LIBS})
muntin_layer(comm framework/comm ON runtime)
muntin_layer(field framework/field ON comm)
muntin_layer(sparse framework/sparse ON field)
muntin_layer(grid framework/grid ON sparse)
muntin_layer(mesh framework/mesh ON sparse)
muntin_layer(partition partition ON mesh USES Muntin::scotch)
muntin_layer(io io ON partition grid USES Muntin::hdf5 PkgConfig::JANSSON PkgConfig::PNG)
muntin_library()

file(GLOB platforms CONFIGURE_DEPENDS platforms/*.yaml)
foreach(platform ${platforms})
  get_filename_component(name ${platform} NAME)
  configure_file(${platform} share/muntin/platforms/${name} COPYONLY)
endforeach()

file(GLOB tools CONFIGURE_DEPENDS tools/*.c)
add_executable(muntin-tool ${tools})
target_link_libraries(muntin-tool PRIVATE muntin_inside Muntin::blas)
target_compile_definitions(muntin-tool PRIVATE TOOL_MPIEXEC="${MPIEXEC_EXECUTABLE}")
set_target_properties(muntin-tool PROPERTIES OUTPUT_NAME muntin)

muntin_program(muntin-fem apps/fem USES PkgConfig::JANSSON PkgConfig::MUPARSER)

file(GLOB examples CONFIGURE_DEPENDS examples/*.c)
foreach(source ${examples})
  get_filename_component(name ${source} NAME_WE)
  string(REPLACE _ - name ${name})
  muntin_program(example-${name} ${source})
endforeach()

if(MUNTIN_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(MUNTIN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
