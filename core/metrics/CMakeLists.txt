pkg_check_modules(lapack REQUIRED IMPORTED_TARGET lapacke openblas)

add_library(grnn_metrics STATIC
  cache.c density.c descriptors.c descriptors_file.c eigenvalues.c graphlets.c kernel.c mmd.c
  network.c network_eigenvalues.c network_file.c network_json.c points.c spectrum.c
  walk_matrix.c)
target_link_libraries(grnn_metrics PUBLIC grnn_graph PkgConfig::lapack)
