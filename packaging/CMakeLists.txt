# What `cmake --install` and `cpack` lay out. The folders are fixed, since the programs find each
# other, and the worker its CUDA module, from their own paths.
set(units ${PROJECT_SOURCE_DIR}/systemd)

add_custom_command(OUTPUT completion.bash DEPENDS graphrnn
  COMMAND graphrnn completion bash > completion.bash)
add_custom_target(completion ALL DEPENDS completion.bash)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
install(TARGETS graphrnnd graphrnn-worker graphrnn DESTINATION bin)
install(FILES ../clients/cli/graphrnn.1 ../daemon/worker/graphrnn-worker.1
  DESTINATION share/man/man1)
install(FILES ../daemon/graphrnnd.8 DESTINATION share/man/man8)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/completion.bash
  DESTINATION share/bash-completion/completions RENAME graphrnn)
install(FILES ${units}/graphrnnd.socket DESTINATION lib/systemd/system)
install(FILES ${units}/graphrnnd.sysusers DESTINATION lib/sysusers.d RENAME graphrnnd.conf)
install(FILES ${units}/graphrnnd.conf ${units}/nginx.conf.example
  DESTINATION share/doc/graphrnnd/systemd)
install(FILES ../README.md ../CHANGELOG.md DESTINATION share/doc/graphrnnd)
install(DIRECTORY ../docs DESTINATION share/doc/graphrnnd)
install(CODE "set(units \"${units}\")")
install(SCRIPT install_service.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The graphrnnd maintainers")
set(CPACK_SET_DESTDIR ON) # so that the unit names /usr, and not a staging folder
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "learns from real graphs and hands out synthetic ones")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# The CUDA module is a package of its own, so that a host without a GPU needs no cuBLAS.
set(CPACK_DEB_COMPONENT_INSTALL ON)
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME graphrnnd)
set(CPACK_DEBIAN_PROGRAMS_DESCRIPTION "A daemon with a REST API, its worker and its command line.")
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_DEPENDS init-system-helpers)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SUGGESTS "graphrnnd-cuda, slurm-client")
file(GLOB CPACK_DEBIAN_PROGRAMS_PACKAGE_CONTROL_EXTRA CONFIGURE_DEPENDS debian/*)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_CUDA_DESCRIPTION "The module that trains and samples on NVIDIA GPUs.")
set(CPACK_DEBIAN_CUDA_PACKAGE_DEPENDS "graphrnnd (= ${PROJECT_VERSION})")
include(CPack)
