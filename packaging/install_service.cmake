# Installs the unit and the config file. It runs at install time, when the prefix is known.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
set(config_folder "${prefix}/etc/graphrnnd")
if(prefix STREQUAL "/usr")
  set(config_folder /etc/graphrnnd)
endif()

# Each is filled in where it lies, so that installs from one build share no file.
file(INSTALL DESTINATION "${prefix}/lib/systemd/system" RENAME graphrnnd.service
  FILES "${units}/graphrnnd.service.in")
configure_file("${units}/graphrnnd.service.in"
  "$ENV{DESTDIR}${prefix}/lib/systemd/system/graphrnnd.service" @ONLY NO_SOURCE_PERMISSIONS)

set(config "$ENV{DESTDIR}${config_folder}/graphrnnd.conf")
if(EXISTS "${config}")
  message(STATUS "Keeping: ${config}")
else()
  file(INSTALL DESTINATION "${config_folder}" TYPE FILE FILES "${units}/graphrnnd.conf")
  file(READ "${config}" settings)
  string(REGEX REPLACE "#state_dir = [^\n]*" "state_dir = /var/lib/graphrnnd" settings "${settings}")
  file(WRITE "${config}" "${settings}")
endif()
