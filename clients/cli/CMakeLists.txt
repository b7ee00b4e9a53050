pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl>=7.68)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(graphrnn ${sources})
target_link_libraries(graphrnn PRIVATE grnn_api_terms PkgConfig::curl)
add_dependencies(graphrnn graphrnnd)
