warpmark_module(calibration USES models support trace protocol ptx vgpu)
