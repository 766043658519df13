warpmark_module(result USES trace)
