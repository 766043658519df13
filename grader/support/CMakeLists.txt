warpmark_module(support)
target_link_libraries(warpmark_support PUBLIC fmt::fmt)
