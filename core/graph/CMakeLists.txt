add_library(grnn_graph STATIC family_options.c graph.c graph_file.c holdout.c)
target_link_libraries(grnn_graph PUBLIC grnn_base)
