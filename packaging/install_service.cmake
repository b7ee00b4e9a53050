# Installs the unit and the config file. It runs at install time, when the prefix is known.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
set(config_folder "${prefix}/etc/graphrnnd")
if(prefix STREQUAL "/usr")
  set(config_folder /etc/graphrnnd)
endif()

configure_file("${units}/graphrnnd.service.in" "${staging}/graphrnnd.service" @ONLY
  NO_SOURCE_PERMISSIONS)
# An install takes two files of one second for the same.
file(REMOVE "$ENV{DESTDIR}${prefix}/lib/systemd/system/graphrnnd.service")
file(INSTALL "${staging}/graphrnnd.service" DESTINATION "${prefix}/lib/systemd/system")

if(EXISTS "$ENV{DESTDIR}${config_folder}/graphrnnd.conf")
  message(STATUS "Keeping: $ENV{DESTDIR}${config_folder}/graphrnnd.conf")
else()
  file(READ "${units}/graphrnnd.conf" settings)
  string(REGEX REPLACE "#state_dir = [^\n]*" "state_dir = /var/lib/graphrnnd" settings "${settings}")
  file(WRITE "${staging}/graphrnnd.conf" "${settings}")
  file(INSTALL "${staging}/graphrnnd.conf" DESTINATION "${config_folder}"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
endif()
