add_library(grnn_metrics INTERFACE)
