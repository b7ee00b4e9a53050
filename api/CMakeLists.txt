pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(uv REQUIRED IMPORTED_TARGET libuv)

# The daemon implements service.h. Only the option tables of the core are linked in.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(grnn_api STATIC ${sources})
grnn_embed(grnn_api api_specification ${CMAKE_CURRENT_SOURCE_DIR}/openapi.yaml)
target_include_directories(grnn_api PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(grnn_api PUBLIC grnn_core PkgConfig::uv PRIVATE PkgConfig::microhttpd)
