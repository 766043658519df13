warpmark_module(result)
