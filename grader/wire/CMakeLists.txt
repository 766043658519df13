warpmark_module(wire)
