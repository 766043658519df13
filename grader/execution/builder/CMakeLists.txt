warpmark_module(builder USES support trace submission sandbox plan)
if(CUDAToolkit_FOUND)
  target_compile_definitions(warpmark_builder PRIVATE WARPMARK_NVCC="${CUDAToolkit_NVCC_EXECUTABLE}"
                             WARPMARK_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
else()
  target_compile_definitions(warpmark_builder PRIVATE WARPMARK_NVCC="" WARPMARK_CUDA_MAJOR=0)
endif()

configure_file(wrappers/nvcc.sh "${WARPMARK_HELPER_DIR}/wrappers/nvcc" COPYONLY)
foreach(compiler cc c++ gcc g++)
  configure_file(wrappers/host_compiler.sh "${WARPMARK_HELPER_DIR}/wrappers/${compiler}" COPYONLY)
endforeach()
# A linker script in place of the static runtime, which would leave nothing to stand in for.
file(CONFIGURE OUTPUT "${WARPMARK_HELPER_DIR}/wrappers/libcudart_static.a" CONTENT "INPUT(-lcudart)\n")
