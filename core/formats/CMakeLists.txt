file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(grnn_formats STATIC ${sources})
target_link_libraries(grnn_formats PUBLIC grnn_graph)
