warpmark_module(runner USES models toolchain trace LIBRARIES warpmark_wire)
