# Fills share/muntin in the build folder: platform profiles, and the projects of "muntin new".

set(share ${PROJECT_BINARY_DIR}/share/muntin)
file(MAKE_DIRECTORY ${share}/platforms)
file(GLOB platforms CONFIGURE_DEPENDS platforms/*.yaml)
foreach(platform ${platforms})
  configure_file(${platform} ${share}/platforms/ COPYONLY)
endforeach()

# An example becomes the solver of a project in each language. Its test expects the summary's KEY
# between LEAST and MOST, for REASON.
function(muntin_project kind example)
  cmake_parse_arguments("" "" "ARGUMENTS;KEY;LEAST;MOST;REASON" "DATA" ${ARGN})
  muntin_project_in(c ${example}.c CMakeLists.txt.in README.md.in expect.cmake)
  muntin_project_in(fortran fortran/${example}.f90 CMakeLists.txt.in README.md.in expect.cmake
                    fortran.cmake)
  muntin_project_in(python python/${example}.py python/README.md.in python/test_solver.py.in)
endfunction()

set(project_start_c "project(Solver LANGUAGES C)")
set(project_start_fortran "project(Solver LANGUAGES NONE)\ninclude(fortran.cmake)")
set(project_library_c Muntin::muntin)
set(project_library_fortran Muntin::fortran)
set(project_needs_fortran " COMPONENTS Fortran")

# The other arguments are files in tools/project.
function(muntin_project_in language source)
  set(folder ${share}/projects/${language}/${kind})
  get_filename_component(ending ${source} EXT)
  foreach(part start library needs)
    set(${part} ${project_${part}_${language}})
  endforeach()
  configure_file(examples/${source} ${folder}/solver${ending} COPYONLY)
  foreach(file ${ARGN})
    string(REGEX REPLACE ".*/|\\.in$" "" name ${file})
    configure_file(tools/project/${file} ${folder}/${name} @ONLY)
  endforeach()
  foreach(file ${_DATA})
    configure_file(${file} ${folder} COPYONLY)
  endforeach()
endfunction()

muntin_project(grid heat ARGUMENTS "--size 256 --steps 100" KEY heat LEAST 20500 MOST 20700
               REASON "Heat is conserved, and the disc covers about 0.1 pi of the 256^2 cells.")
muntin_project(mesh membrane DATA examples/square.msh ARGUMENTS "square.msh --refine 6" KEY volume
               LEAST 0.0350 MOST 0.0352 REASON "On the unit square, a sine series gives 0.035144.")
muntin_project(particles lennard_jones ARGUMENTS "--cells 4 --steps 20 --temperature 0"
               KEY energy_end LEAST -6.3329 MOST -6.3327
               REASON "A crystal at rest keeps the energy of its four nearest shells, -6.33281.")
muntin_project(farm sweep ARGUMENTS "--points 100 --paths 10000" KEY rms_error LEAST 0 MOST 0.01
               REASON "Sampling leaves an error of about 0.5 / sqrt(paths).")
muntin_project(adaptive blast ARGUMENTS "--time 0.04" KEY shock_radius LEAST 0.1968 MOST 0.2048
               REASON "Sedov's radius is 1.004 sqrt(t), here 0.2008, and the run has it within 2%.")
