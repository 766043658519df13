format: 1
title: OpenCL
extends: cpp
flags: [-DCL_TARGET_OPENCL_VERSION=300, -DCL_USE_DEPRECATED_OPENCL_1_2_APIS]
libraries: [-lOpenCL, -ldl]
sources: ["{tracers}/opencl/watch.cpp", "{tracers}/opencl"]
environment:
  # Only PoCL is visible, whatever other platforms the machine has.
  OCL_ICD_VENDORS: /etc/OpenCL/vendors/pocl.icd
  OCL_ICD_FILENAMES: libpocl.so.2
  POCL_MAX_PTHREAD_COUNT: "4"
  POCL_CPU_MAX_CU_COUNT: "4"
  WARPMARK_KERNELS: late
binds: [/etc/OpenCL, /sys/devices/system]
needs: [/usr/include/CL/cl.h, /etc/OpenCL/vendors/pocl.icd]
install: Install the packages pocl-opencl-icd and ocl-icd-opencl-dev.
