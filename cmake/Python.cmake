# Copies the Python package to share/muntin/python in the build folder. It needs no Python.
# The package loads the library that its library.txt names, by a path from its own folder.

set(python_source ${PROJECT_SOURCE_DIR}/bindings/python/muntin)
set(python_package ${PROJECT_BINARY_DIR}/share/muntin/python/muntin)
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${python_source}
     ${python_source}/*.py ${python_source}/*.pyi ${python_source}/py.typed)
foreach(file ${files})
  add_custom_command(OUTPUT ${python_package}/${file} DEPENDS ${python_source}/${file} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E copy ${python_source}/${file} ${python_package}/${file})
endforeach()
list(TRANSFORM files PREPEND ${python_package}/)
file(GLOB_RECURSE stale ${python_package}/*.py)
list(REMOVE_ITEM stale "" ${files})
if(stale)
  file(REMOVE ${stale})
endif()

file(GENERATE OUTPUT ${python_package}/library.txt
     CONTENT "../../../../lib/libmuntin.so.${MUNTIN_SOVERSION}\n")
add_custom_target(muntin-python ALL DEPENDS ${files})
add_dependencies(muntin-python muntin)

function(muntin_install_library_txt package to_library)
  file(WRITE ${PROJECT_BINARY_DIR}/library.txt "${to_library}/libmuntin.so.${MUNTIN_SOVERSION}\n")
  install(FILES ${PROJECT_BINARY_DIR}/library.txt DESTINATION ${package})
endfunction()
