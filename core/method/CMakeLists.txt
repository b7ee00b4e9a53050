add_library(grnn_method STATIC
  checkpoint.c plan.c run.c schedule.c train_options.c trainer.c truncated.c)
target_sources(grnn_method PRIVATE private.c private_network.c
  census.c census_goals.c clipped_gradients.c private_file.c private_plan.c private_run.c stand_ins.c)
target_link_libraries(grnn_method PUBLIC grnn_model grnn_privacy)
target_link_libraries(grnn_method PRIVATE grnn_metrics) # for its LAPACK
