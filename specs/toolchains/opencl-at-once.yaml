format: 1
extends: opencl
environment: {WARPMARK_KERNELS: at-once}
