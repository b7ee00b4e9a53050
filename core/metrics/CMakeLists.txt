add_library(grnn_metrics STATIC kernel.c)
target_link_libraries(grnn_metrics PUBLIC grnn_graph)
