add_library(grnn_method STATIC
  checkpoint.c plan.c run.c schedule.c train_options.c trainer.c truncated.c)
target_sources(grnn_method PRIVATE private.c private_network.c)
target_link_libraries(grnn_method PUBLIC grnn_model grnn_privacy)
