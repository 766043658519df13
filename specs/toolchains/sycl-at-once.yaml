format: 1
extends: sycl
environment: {WARPMARK_KERNELS: at-once}
