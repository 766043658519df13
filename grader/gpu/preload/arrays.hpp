#pragma once

#include "cuda_api.hpp"

/// A CUDA array is an ordinary allocation here, with its rows one after the other.
struct cudaArray {
  void* data = nullptr;
  cudaChannelFormatDesc format{};
  /// An extent that the array does not have is 0.
  cudaExtent extent{};
  unsigned flags = 0;

  size_t texel_bytes() const {
    return static_cast<size_t>(format.x + format.y + format.z + format.w) / 8;
  }
  size_t row_bytes() const { return extent.width * texel_bytes(); }
  size_t rows() const { return std::max<size_t>(extent.height, 1); }
  size_t slices() const { return std::max<size_t>(extent.depth, 1); }
};

namespace warpmark::preload {

bool is_live(cudaArray_const_t array);
/// Reports and returns the error of a format that no texture can have.
cudaError_t check_format(const cudaChannelFormatDesc& format);
/// Turns the arrays of a copy into pitched pointers, and its elements into bytes.
cudaError_t put_arrays_as_pointers(cudaMemcpy3DParms& copy);

}  // namespace warpmark::preload
