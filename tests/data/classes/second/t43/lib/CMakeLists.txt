add_library(kernels STATIC kernels.cu)
target_include_directories(kernels PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
