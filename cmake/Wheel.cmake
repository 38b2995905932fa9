# What pip installs: the Python package, with the library and the muntin command in its folder
# "prefix", and a script that starts that command.

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME wheel)
set_target_properties(muntin muntin-tool PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(muntin PROPERTIES VERSION ${MUNTIN_SOVERSION}) # a wheel holds no links
install(TARGETS muntin LIBRARY DESTINATION muntin/prefix/lib NAMELINK_SKIP)
install(TARGETS muntin-tool DESTINATION muntin/prefix/bin)
install(DIRECTORY ${share}/platforms DESTINATION muntin/prefix/share/muntin)
install(DIRECTORY ${share}/projects/python DESTINATION muntin/prefix/share/muntin/projects)
install(DIRECTORY ${python_package} DESTINATION . PATTERN library.txt EXCLUDE)
muntin_install_library_txt(muntin prefix/lib)
install(PROGRAMS tools/pip/command.py DESTINATION muntin-${PROJECT_VERSION}.data/scripts
        RENAME muntin)
