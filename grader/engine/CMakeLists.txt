warpmark_module(engine USES checks)
