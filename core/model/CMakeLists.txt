add_library(grnn_model STATIC
  architecture.c model.c model_file.c sample.c sample_options.c
  degree_matched.c erdos_renyi.c
  dense/feed.c dense/network.c dense/sampler.c dense/survey.c)
target_link_libraries(grnn_model PUBLIC grnn_compute grnn_graph)
