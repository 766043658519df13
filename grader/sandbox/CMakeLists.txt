warpmark_module(sandbox USES support)
