cmake_minimum_required(VERSION 3.20)
project(cgscale CUDA)
add_executable(cgscale main.cu op.cu)
set_target_properties(cgscale PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES 86 CUDA_STANDARD 17)
