format: 1
title: SYCL
compiler: icpx
flags: [-fsycl, -std=c++20, -O1, -gdwarf-4, -g1, -fp-model=precise]
# The runtime reaches the processor through OpenCL, whose calls watch.cpp intercepts.
libraries: ["-Wl,-rpath,{prefix}/lib", "-Wl,--export-dynamic-symbol=cl*", -ldl, -pthread]
sources: ["{tracers}/opencl/watch.cpp", "{tracers}/opencl"]
environment:
  OCL_ICD_VENDORS: "{prefix}/etc/OpenCL/vendors"
  ONEAPI_DEVICE_SELECTOR: opencl:cpu
  DPCPP_CPU_NUM_CUS: "4"
  WARPMARK_KERNELS: late
binds: [/sys/devices/system]
needs: ["{prefix}/etc/OpenCL/vendors/intel-ocl-cpu.icd"]
install: >-
  Install Intel's DPC++ (3.4 GB, under Intel's licence) with
  `micromamba create -p DIR -c conda-forge dpcpp_linux-64 intel-opencl-rt`,
  and add its folder bin to the end of PATH.
