pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3>=3.35)
pkg_check_modules(systemd REQUIRED IMPORTED_TARGET libsystemd)

file(GLOB sources CONFIGURE_DEPENDS *.c store/*.c)
file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/migrations/*.sql)
add_executable(graphrnnd ${sources})
grnn_embed(graphrnnd database_migrations ${migrations})
target_link_libraries(graphrnnd PRIVATE grnn_api PkgConfig::sqlite PkgConfig::systemd)
add_dependencies(graphrnnd graphrnn-worker)
