pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(expat REQUIRED IMPORTED_TARGET expat)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(grnn_formats STATIC ${sources})
target_link_libraries(grnn_formats PUBLIC grnn_graph PRIVATE PkgConfig::libarchive PkgConfig::expat
  ${CSV_LIBRARY})
