add_library(grnn_formats INTERFACE)
