warpmark_module(models)
target_link_libraries(warpmark_models PUBLIC fmt::fmt)
