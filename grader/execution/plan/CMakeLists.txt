warpmark_module(plan USES support)
