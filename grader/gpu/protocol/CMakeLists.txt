warpmark_without_sanitizers()
warpmark_module(protocol)
