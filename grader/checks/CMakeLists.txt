warpmark_module(checks USES intake result runner spec)
