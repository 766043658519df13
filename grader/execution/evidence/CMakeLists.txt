warpmark_module(evidence USES support trace)
