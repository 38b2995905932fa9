# Each target_NAME.c is a libFuzzer program, fuzz-NAME. scripts/fuzz builds and runs them.

# Only the layers that see input are instrumented; the unrolled kernels would take many minutes.
set(checks -fsanitize=address,undefined)
set(flags -O1 -gline-tables-only ${checks} -fsanitize=fuzzer-no-link -fno-sanitize-recover=all)
foreach(layer runtime mesh dense io)
  target_compile_options(muntin_${layer} PRIVATE ${flags})
endforeach()
add_compile_options(${flags})
set_source_files_properties(${PROJECT_SOURCE_DIR}/framework/runtime/memory.c
                            TARGET_DIRECTORY muntin_runtime PROPERTIES
                            COMPILE_DEFINITIONS __SANITIZE_ADDRESS__=1) # as gcc defines it

# What the targets share, and the parts of muntin-fem and of the muntin command that see input.
set(fem ${PROJECT_SOURCE_DIR}/apps/fem)
file(GLOB_RECURSE parsers CONFIGURE_DEPENDS ${fem}/*.c ${PROJECT_SOURCE_DIR}/tools/launch/*.c)
list(REMOVE_ITEM parsers ${fem}/main.c)
set(kernels ${parsers})
list(FILTER kernels INCLUDE REGEX "/apps/fem/(physics|results|wellposed)/")
set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=all")
add_library(fuzz_support STATIC fuzz.c readers.c ${parsers})
target_include_directories(fuzz_support PUBLIC ${fem} ${PROJECT_SOURCE_DIR}/tools)
target_compile_definitions(fuzz_support PRIVATE TOOL_MPIEXEC="${MPIEXEC_EXECUTABLE}")
target_link_libraries(fuzz_support PUBLIC muntin_inside PkgConfig::MUPARSER)

file(GLOB targets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} target_*.c)
foreach(source ${targets})
  string(REGEX REPLACE "target_(.*)\\.c" "fuzz-\\1" name ${source})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzz_support)
  target_link_options(${name} PRIVATE ${checks} -fsanitize=fuzzer)
endforeach()
target_link_options(fuzz-cluster PRIVATE LINKER:--wrap=tool_ask)
