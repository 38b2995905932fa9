# Programs that the tests here launch, built as a careful user would: with checks and traps.
find_package(MPI REQUIRED COMPONENTS Fortran)

function(checked_program name source)
  muntin_fortran_program(${name} ${source})
  target_compile_options(${name} PRIVATE -O1 -std=f2008 -fcheck=all
                                         -ffpe-trap=invalid,zero,overflow)
endfunction()

foreach(name heat membrane lennard_jones sweep blast)
  checked_program(program_checked_${name} ${PROJECT_SOURCE_DIR}/examples/fortran/${name}.f90)
endforeach()
checked_program(program_fortran_slips slips.f90)
checked_program(program_fortran_forms forms.f90)
checked_program(program_fortran_drum drum.f90)
checked_program(program_fortran_calls calls.f90)
checked_program(program_fortran_mpi beside_mpi.f90)
target_link_libraries(program_fortran_mpi PRIVATE MPI::MPI_Fortran)
muntin_fortran_program(program_fortran_functions functions.f90)
muntin_fortran_program(program_convection ../newcomers/convection.f90)
