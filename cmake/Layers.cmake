# Builds the library from layers, and programs from the library's public headers.

add_compile_options(-Wall -Wextra
                    "$<$<COMPILE_LANGUAGE:C>:-Wshadow;-Wstrict-prototypes;-Wmissing-prototypes>"
                    $<$<BOOL:${MUNTIN_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)

# What every user of the library is compiled with. Contraction would change bits with the vector
# width; without -fno-math-errno a kernel that calls sqrt is not vectorised.
set(muntin_user_flags -ffp-contract=off -fno-math-errno)
function(muntin_offer target)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_options(${target} INTERFACE "$<$<COMPILE_LANGUAGE:C,CXX>:${muntin_user_flags}>")
  target_link_libraries(${target} INTERFACE m)
endfunction()
add_library(muntin_public INTERFACE)
muntin_offer(muntin_public)

function(muntin_layer name folder)
  cmake_parse_arguments(LAYER "" "" "ON;USES" ${ARGN})
  list(TRANSFORM LAYER_ON PREPEND muntin_sees_)
  add_library(muntin_sees_${name} INTERFACE)
  target_include_directories(muntin_sees_${name} INTERFACE ${PROJECT_SOURCE_DIR}/${folder})
  target_link_libraries(muntin_sees_${name} INTERFACE ${LAYER_ON} muntin_public MPI::MPI_C
                                                      OpenMP::OpenMP_C)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(muntin_${name} OBJECT ${sources})
  set_target_properties(muntin_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                  C_VISIBILITY_PRESET hidden)
  target_compile_options(muntin_${name} PRIVATE -fno-semantic-interposition)
  target_link_libraries(muntin_${name} PRIVATE muntin_sees_${name} ${LAYER_USES})
  set_property(GLOBAL APPEND PROPERTY MUNTIN_LAYERS ${name})
  set_property(GLOBAL APPEND PROPERTY MUNTIN_USES ${LAYER_USES})
endfunction()

# The library files behind imported targets. Users link these, and so never find another MPI.
function(muntin_files_of result)
  set(files "")
  foreach(item ${ARGN})
    if(TARGET ${item})
      get_property(links TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
      muntin_files_of(item ${links})
    endif()
    list(APPEND files ${item})
  endforeach()
  list(REMOVE_DUPLICATES files)
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Rises only when a program that was linked against an earlier release must be built again.
set(MUNTIN_SOVERSION 1)

# Makes the targets of MuntinConfig.cmake.in, and muntin_inside, through which the muntin command
# and the tests reach what the library does not export.
function(muntin_library)
  get_property(layers GLOBAL PROPERTY MUNTIN_LAYERS)
  get_property(uses GLOBAL PROPERTY MUNTIN_USES)
  list(TRANSFORM layers REPLACE "(.+)" "$<TARGET_OBJECTS:muntin_\\1>" OUTPUT_VARIABLE objects)
  list(TRANSFORM layers PREPEND muntin_sees_ OUTPUT_VARIABLE folders)

  add_library(muntin SHARED ${objects})
  target_link_libraries(muntin PRIVATE MPI::MPI_C OpenMP::OpenMP_C ${uses} m)
  target_link_options(muntin PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
  set_target_properties(muntin PROPERTIES VERSION ${MUNTIN_SOVERSION}.${PROJECT_VERSION}
                                          SOVERSION ${MUNTIN_SOVERSION})

  add_library(muntin_static STATIC ${objects})
  muntin_files_of(links ${uses} MPI::MPI_C OpenMP::OpenMP_C)
  target_link_libraries(muntin_static INTERFACE ${links})
  set_target_properties(muntin_static PROPERTIES OUTPUT_NAME muntin EXPORT_NAME static
                                                 MUNTIN_LINKS "${links}")

  add_library(muntin_interop INTERFACE)
  muntin_files_of(links MPI::MPI_C)
  target_link_libraries(muntin_interop INTERFACE muntin ${links})
  target_include_directories(muntin_interop SYSTEM INTERFACE ${MPI_C_INCLUDE_DIRS})
  target_compile_definitions(muntin_interop INTERFACE MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
  set_target_properties(muntin_interop PROPERTIES EXPORT_NAME interop)

  muntin_offer(muntin)
  muntin_offer(muntin_static)
  add_library(Muntin::muntin ALIAS muntin)
  add_library(Muntin::static ALIAS muntin_static)
  add_library(Muntin::interop ALIAS muntin_interop)

  add_library(muntin_inside STATIC EXCLUDE_FROM_ALL ${objects})
  target_link_libraries(muntin_inside PUBLIC ${folders} ${uses})
endfunction()

# A program from one file or one folder. It sees neither MPI nor the library's inside.
function(muntin_program name source)
  cmake_parse_arguments(PROGRAM "" "" "USES" ${ARGN})
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${source})
    set(folder ${source})
    file(GLOB_RECURSE source CONFIGURE_DEPENDS ${folder}/*.c)
  endif()
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${folder})
  target_link_libraries(${name} PRIVATE muntin ${PROGRAM_USES})

  # A source named *lanes.c is built for each vector width. The program itself holds that of 128.
  list(FILTER source INCLUDE REGEX "lanes\\.c$")
  if(source)
    foreach(bits 256 512)
      add_library(${name}-${bits} OBJECT ${source})
      target_include_directories(${name}-${bits} PRIVATE ${folder})
      target_compile_definitions(${name}-${bits} PRIVATE MTN_VECTOR_BITS=${bits})
      target_link_libraries(${name}-${bits} PRIVATE muntin_public)
      target_link_libraries(${name} PRIVATE ${name}-${bits})
    endforeach()
  endif()
endfunction()
