add_library(grnn_report STATIC
  check.c collection.c match.c membership.c near.c network.c portrait.c report.c)
target_compile_options(grnn_report PRIVATE -fno-math-errno -fno-trapping-math)
target_link_libraries(grnn_report PUBLIC grnn_model)
