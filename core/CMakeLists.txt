# One library a folder, lowest first. A folder may link only those above it in this list.
add_subdirectory(base)
add_subdirectory(graph)
add_subdirectory(formats)
add_subdirectory(metrics)
add_subdirectory(privacy)
add_subdirectory(compute)
add_subdirectory(cpu)
add_subdirectory(model)
add_subdirectory(method)
add_subdirectory(report)

add_library(grnn_core INTERFACE)
target_link_libraries(grnn_core INTERFACE grnn_report grnn_method grnn_cpu grnn_formats grnn_metrics)
