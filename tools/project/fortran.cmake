# Finds a Fortran compiler, or says what to install.
include(CheckLanguage)
check_language(Fortran)
if(NOT CMAKE_Fortran_COMPILER)
  unset(CMAKE_Fortran_COMPILER CACHE) # so that the next try looks again
  message(FATAL_ERROR "There is no Fortran compiler: install gfortran, or set FC.")
endif()
enable_language(Fortran)
