# Each target_NAME.c is a libFuzzer program, fuzz-NAME. scripts/fuzz builds and runs them.

# Only the layers that see input are instrumented; the unrolled kernels would take many minutes.
set(checks -fsanitize=address,undefined)
set(flags -O1 -gline-tables-only ${checks} -fsanitize=fuzzer-no-link -fno-sanitize-recover=all)
foreach(layer runtime mesh dense io)
  target_compile_options(muntin_${layer} PRIVATE ${flags})
endforeach()
add_compile_options(${flags})

file(GLOB targets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} target_*.c)
foreach(source ${targets})
  string(REGEX REPLACE "target_(.*)\\.c" "fuzz-\\1" name ${source})
  add_executable(${name} ${source} fuzz.c)
  target_link_libraries(${name} PRIVATE muntin_inside)
  target_link_options(${name} PRIVATE ${checks} -fsanitize=fuzzer)
endforeach()

file(GLOB_RECURSE fem CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/apps/fem/*.c)
list(FILTER fem EXCLUDE REGEX "/main\\.c$")
add_library(fem_inside STATIC ${fem})
target_include_directories(fem_inside PUBLIC ${PROJECT_SOURCE_DIR}/apps/fem)
target_link_libraries(fem_inside PUBLIC muntin_inside PkgConfig::MUPARSER)
set(kernels ${fem})
list(FILTER kernels EXCLUDE REGEX "/(case|expression|text)\\.c$")
set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=all")
target_link_libraries(fuzz-settings PRIVATE fem_inside)
