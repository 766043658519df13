format: 1
solutions:
  - name: a SYCL queue taken to be in order
    part: "1"
    finds: [queue-taken-as-in-order]
    edits: [{file: answers.yaml, replace: "in-order, accessors", with: "in-order, accessors, pointers"}]
  - name: the arithmetic mean
    part: "2"
    finds: [arithmetic-mean]
    edits:
      - {file: answers.yaml, replace: "45.7 %", with: "52.3 %"}
      - {file: answers.yaml, replace: "59.0 %", with: "65 %"}
  - name: energy without delay
    part: "3"
    finds: [delay-left-out]
    edits: [{file: answers.yaml, replace: "3c: 52.5", with: "3c: 7"}]

  - name: CUDA down the columns, with a copy in each step
    part: "4"
    finds: [uncoalesced, excess-copies]
    edits:
      - {file: diffuse_cuda.cu, replace: "x = blockIdx.x * blockDim.x + threadIdx.x", with: "x = blockIdx.x * blockDim.y + threadIdx.y"}
      - {file: diffuse_cuda.cu, replace: "y = blockIdx.y * blockDim.y + threadIdx.y", with: "y = blockIdx.y * blockDim.x + threadIdx.x"}
      - {file: diffuse_cuda.cu, replace: "block(32, 8)", with: "block(16, 16)"}
      - file: diffuse_cuda.cu
        replace: "width, height, rate);"
        with: "width, height, rate); cudaMemcpy(out, plates[0], bytes, cudaMemcpyDeviceToHost);"
  - name: CUDA in place
    part: "4"
    finds: [data-race]
    edits:
      - {file: diffuse_cuda.cu, replace: "plates[step % 2], plates[1 - step % 2]", with: "plates[0], plates[0]"}
      - {file: diffuse_cuda.cu, replace: "plates[steps % 2]", with: "plates[0]"}

  - {name: OpenCL with a tile in local memory, part: "5", finds: [], folder: solutions/opencl-tile}
  - name: OpenCL without a guard
    part: "5"
    finds: [out-of-bounds]
    edits: [{file: diffuse.cl, replace: "if (x >= width || y >= height) return;", with: ""}]
  - name: OpenCL that does not wait
    part: "5"
    finds: [data-race]
    edits: [{file: diffuse_opencl.cpp, replace: "last, CL_TRUE", with: "last, CL_FALSE"}]
  - name: OpenCL that does not compile
    part: "5"
    finds: [build-failed]
    edits: [{file: diffuse.cl, replace: "get_global_id(1)", with: "threadIdx.y"}]
  - {name: OpenCL for show, part: "5", finds: [no-kernel], folder: solutions/opencl-for-show}

  - {name: SYCL with buffers, part: "6", finds: [], folder: solutions/sycl-buffers}
  - name: SYCL out of order
    part: "6"
    finds: [data-race]
    edits:
      - {file: diffuse_sycl.cpp, replace: ", sycl::property::queue::in_order()", with: ""}
      - {file: diffuse_sycl.cpp, replace: "queue.copy(in, now, cells);", with: "queue.copy(in, now, cells).wait();"}
      - {file: diffuse_sycl.cpp, replace: "queue.copy(now, out", with: "queue.wait(); queue.copy(now, out"}
  - name: SYCL that does not wait for the last copy
    part: "6"
    finds: [data-race]
    edits: [{file: diffuse_sycl.cpp, replace: "cells).wait();", with: "cells);"}]
  - name: SYCL with the dimensions as in OpenCL
    part: "6"
    finds: [wrong-result]
    edits:
      - {file: diffuse_sycl.cpp, replace: "range<2>(height, width)", with: "range<2>(width, height)"}
      - {file: diffuse_sycl.cpp, replace: "const int i =", with: "if (x >= width || y >= height) return; const int i ="}
