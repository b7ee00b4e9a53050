add_library(grnn_privacy STATIC
  shape.c tally.c
  noise.c)
target_link_libraries(grnn_privacy PUBLIC grnn_graph)
