warpmark_module(runner USES card models toolchain trace LIBRARIES warpmark_wire)
