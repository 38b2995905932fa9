# Builds the library from layers, and programs from the library's public headers.

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    $<$<BOOL:${MUNTIN_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)

# What every user of the library is compiled with. Contraction would change bits with the vector
# width; without -fno-math-errno a kernel that calls sqrt is not vectorised.
add_library(muntin_public INTERFACE)
target_include_directories(muntin_public INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(muntin_public INTERFACE -ffp-contract=off -fno-math-errno)
target_link_libraries(muntin_public INTERFACE m)

function(muntin_layer name folder)
  cmake_parse_arguments(LAYER "" "" "ON;USES" ${ARGN})
  list(TRANSFORM LAYER_ON PREPEND muntin_sees_)
  add_library(muntin_sees_${name} INTERFACE)
  target_include_directories(muntin_sees_${name} INTERFACE ${PROJECT_SOURCE_DIR}/${folder})
  target_link_libraries(muntin_sees_${name} INTERFACE ${LAYER_ON} muntin_public MPI::MPI_C
                                                      OpenMP::OpenMP_C)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(muntin_${name} OBJECT ${sources})
  set_target_properties(muntin_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                  C_VISIBILITY_PRESET hidden)
  target_compile_options(muntin_${name} PRIVATE -fno-semantic-interposition)
  target_link_libraries(muntin_${name} PRIVATE muntin_sees_${name} ${LAYER_USES})
  set_property(GLOBAL APPEND PROPERTY MUNTIN_LAYERS ${name})
  set_property(GLOBAL APPEND PROPERTY MUNTIN_USES ${LAYER_USES})
endfunction()

# Makes libmuntin, and muntin_inside, through which tests reach what it does not export.
function(muntin_library)
  get_property(layers GLOBAL PROPERTY MUNTIN_LAYERS)
  get_property(uses GLOBAL PROPERTY MUNTIN_USES)
  list(TRANSFORM layers REPLACE "(.+)" "$<TARGET_OBJECTS:muntin_\\1>" OUTPUT_VARIABLE objects)
  list(TRANSFORM layers PREPEND muntin_sees_ OUTPUT_VARIABLE folders)

  add_library(muntin SHARED ${objects})
  target_link_libraries(muntin PUBLIC muntin_public PRIVATE MPI::MPI_C OpenMP::OpenMP_C ${uses})
  set_target_properties(muntin PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

  add_library(muntin_inside STATIC EXCLUDE_FROM_ALL ${objects})
  target_link_libraries(muntin_inside PUBLIC ${folders} ${uses})
endfunction()

# A program from one file or one folder. It sees neither MPI nor the library's inside.
function(muntin_program name source)
  cmake_parse_arguments(PROGRAM "" "" "USES" ${ARGN})
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${source})
    file(GLOB source CONFIGURE_DEPENDS ${source}/*.c)
  endif()
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE muntin ${PROGRAM_USES})
endfunction()
