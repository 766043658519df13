format: 1
title: OpenCL under Oclgrind
extends: opencl
# A single thread makes every run report the same fault first.
launcher: [oclgrind, --data-races, --num-threads, "1", --max-errors, "50", --max-wgsize, "4096",
           --local-mem-size, "262144", --log, "{reports}/oclgrind"]
environment: {WARPMARK_KERNELS: at-once}
slowdown: 3
install: Install the packages oclgrind, pocl-opencl-icd and ocl-icd-opencl-dev.
