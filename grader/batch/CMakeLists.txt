warpmark_module(batch USES engine LIBRARIES Threads::Threads)
