# Builds `use muntin` and the Fortran examples, if there is a compiler. Install.cmake installs them.

option(MUNTIN_FORTRAN "Build the Fortran module, if gfortran is found" ON)
# A cross build, or a project that fetches Muntin, asks for Fortran by having a compiler for it.
if(NOT MUNTIN_FORTRAN OR (NOT CMAKE_Fortran_COMPILER AND
                          (CMAKE_CROSSCOMPILING OR NOT PROJECT_IS_TOP_LEVEL)))
  return()
endif()
string(REGEX MATCHALL "-fsanitize=[^ ]+|--coverage" runtimes "${CMAKE_C_FLAGS}")
if(runtimes AND NOT CMAKE_C_COMPILER_ID STREQUAL GNU)
  return() # gfortran cannot link another compiler's sanitizers
endif()
include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
else()
  unset(CMAKE_Fortran_COMPILER CACHE) # so that the next try looks again
endif()
if(NOT CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  message(NOTICE "Muntin leaves out its Fortran module: install gfortran, or name it in FC.")
  return()
endif()

# What every user of the module is compiled with; docs/fortran.md gives the reasons. -nostdinc keeps
# out glibc's vector exp, sin and pow, which round unlike the scalar ones of a loop's remainder.
execute_process(COMMAND ${CMAKE_Fortran_COMPILER} -print-file-name=finclude
                OUTPUT_VARIABLE intrinsics OUTPUT_STRIP_TRAILING_WHITESPACE)
set(muntin_fortran_flags -ffp-contract=off -fno-fast-math -fprotect-parens -fno-frontend-optimize
                         -frecursive -finline-limit=600 -nostdinc
                         -fintrinsic-modules-path=${intrinsics})
set(muntin_fortran_arch "")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT CMAKE_CROSSCOMPILING)
  set(muntin_fortran_arch -march=native -mprefer-vector-width=512)
endif()

# A target that sets the property MUNTIN_PORTABLE runs on any CPU, as the module itself does.
set(modules ${PROJECT_BINARY_DIR}/lib/muntin/fortran)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS bindings/fortran/*.f90)
add_library(muntin_fortran STATIC ${sources})
add_library(Muntin::fortran ALIAS muntin_fortran)
set_target_properties(muntin_fortran PROPERTIES EXPORT_NAME fortran POSITION_INDEPENDENT_CODE ON
                      Fortran_MODULE_DIRECTORY ${modules} Fortran_PREPROCESS OFF)
target_link_libraries(muntin_fortran PUBLIC muntin)
target_include_directories(muntin_fortran INTERFACE $<BUILD_INTERFACE:${modules}>)
set(native "$<NOT:$<BOOL:$<TARGET_PROPERTY:MUNTIN_PORTABLE>>>")
target_compile_options(muntin_fortran PRIVATE -std=f2008 -fno-semantic-interposition
  PUBLIC "$<$<COMPILE_LANGUAGE:Fortran>:${muntin_fortran_flags}>"
  INTERFACE "$<$<AND:$<COMPILE_LANGUAGE:Fortran>,${native}>:${muntin_fortran_arch}>")
target_link_options(muntin_fortran INTERFACE ${runtimes}) # which the library was built to need
set_source_files_properties(bindings/fortran/generated/muntin_calls.f90
                            PROPERTIES COMPILE_OPTIONS -O1) # it only passes arguments on
set_source_files_properties(bindings/fortran/muntin_declared.f90
                            PROPERTIES COMPILE_OPTIONS -fopenmp) # for one thread-local variable

function(muntin_fortran_program name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE muntin_fortran)
  set_target_properties(${name} PROPERTIES
                        Fortran_MODULE_DIRECTORY ${PROJECT_BINARY_DIR}/modules/${name})
endfunction()

if(MUNTIN_PROGRAMS)
  file(GLOB examples CONFIGURE_DEPENDS examples/fortran/*.f90)
  foreach(source ${examples})
    get_filename_component(name ${source} NAME_WE)
    string(REPLACE _ - name ${name})
    muntin_fortran_program(example-${name}-fortran ${source})
    target_compile_options(example-${name}-fortran PRIVATE -std=f2008)
  endforeach()
endif()
