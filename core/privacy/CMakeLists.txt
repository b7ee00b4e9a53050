add_library(grnn_privacy STATIC
  multiset.c shape.c
  accountant.c clipped_sum.c noise.c
  degree_fit.c degree_mixing.c edge_queries.c edge_release.c edge_stand_in.c ring.c)
target_link_libraries(grnn_privacy PUBLIC grnn_graph)
