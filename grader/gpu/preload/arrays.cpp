#include "arrays.hpp"

#include <mutex>
#include <set>

#include "work.hpp"

using namespace warpmark;
using namespace warpmark::preload;

namespace {

struct LiveArrays {
  std::mutex lock;
  std::set<cudaArray_const_t> all;
};

cudaError_t refuse_dead_array() {
  return record_error(cudaErrorInvalidResourceHandle,
                      "its array was never allocated, or has been freed");
}

/// The column and the width count bytes.
cudaError_t copy_array_rows(bool fills, cudaArray_const_t array, size_t column, size_t row,
                            const void* other, size_t pitch, size_t width, size_t height,
                            cudaMemcpyKind kind, std::optional<cudaStream_t> stream) {
  if (!is_live(array)) return refuse_dead_array();
  if (width > pitch)
    return record_error(cudaErrorInvalidPitchValue,
                        "its rows are wider than their pitch; both count bytes");
  if (column + width > array->row_bytes() || row + height > array->rows())
    return record_error(cudaErrorInvalidValue,
                        "it reaches past an array of " + std::to_string(array->rows()) +
                            " rows of " + std::to_string(array->row_bytes()) + " bytes",
                        true);
  const uint64_t corner = word(array->data) + row * array->row_bytes() + column;
  return fills ? copy_box(corner, word(other), width, kind, stream,
                          {height, 1, {array->row_bytes()}, {pitch}})
               : copy_box(word(other), corner, width, kind, stream,
                          {height, 1, {pitch}, {array->row_bytes()}});
}

cudaError_t copy_array_bytes(bool fills, cudaArray_const_t array, size_t column, size_t row,
                             const void* other, size_t bytes, cudaMemcpyKind kind,
                             std::optional<cudaStream_t> stream) {
  if (!is_live(array)) return refuse_dead_array();
  const uint64_t start = word(array->data) + row * array->row_bytes() + column;
  return fills ? copy_box(start, word(other), bytes, kind, stream)
               : copy_box(word(other), start, bytes, kind, stream);
}

}  // namespace

bool preload::is_live(cudaArray_const_t array) {
  auto& arrays = never_destroyed<LiveArrays>();
  const std::lock_guard guard(arrays.lock);
  return arrays.all.contains(array);
}

cudaError_t preload::check_format(const cudaChannelFormatDesc& format) {
  if (format.f > cudaChannelFormatKindNone)
    ask({protocol::Verb::Refuse, {}, "textures in packed or compressed formats"});
  const int bits = format.x;
  const bool has_like_channels = format.y == 0 ? format.z == 0 && format.w == 0
                                               : format.y == bits && format.z == format.w &&
                                                     (format.z == 0 || format.z == bits);
  if (has_like_channels && format.f != cudaChannelFormatKindNone &&
      (bits == 16 || bits == 32 || (bits == 8 && format.f != cudaChannelFormatKindFloat)))
    return cudaSuccess;
  return record_error(cudaErrorInvalidChannelDescriptor,
                      "a texel needs 1, 2 or 4 channels, all of 8, 16 or 32 bits");
}

cudaError_t preload::put_arrays_as_pointers(cudaMemcpy3DParms& copy) {
  size_t texel_bytes = 1;
  for (const auto& [array, pointer, at] : {std::tie(copy.srcArray, copy.srcPtr, copy.srcPos),
                                           std::tie(copy.dstArray, copy.dstPtr, copy.dstPos)}) {
    if (!array) continue;
    if (!is_live(array)) return refuse_dead_array();
    if (pointer.ptr || at.x + copy.extent.width > array->extent.width ||
        at.y + copy.extent.height > array->rows() || at.z + copy.extent.depth > array->slices())
      return record_error(cudaErrorInvalidValue,
                          "it reaches past its array, whose extent counts elements and not bytes",
                          true);
    pointer = {array->data, array->row_bytes(), array->extent.width, array->rows()};
    at.x *= texel_bytes = array->texel_bytes();
  }
  copy.extent.width *= texel_bytes;
  return cudaSuccess;
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* result, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  constexpr size_t kLongestSide = 131072;
  if ((flags & cudaArrayCubemap) != 0) ask({protocol::Verb::Refuse, {}, "cube maps"});
  if (!result || !format) return record_error(cudaErrorInvalidValue, "one of its pointers is null");
  if (const cudaError_t error = check_format(*format); error != cudaSuccess) return error;
  if (extent.width == 0 || std::max({extent.width, extent.height, extent.depth}) > kLongestSide)
    return record_error(cudaErrorInvalidValue,
                        "a side of the array is 0 or beyond the limit; sides count elements");
  cudaArray array{nullptr, *format, extent, flags};
  if (const cudaError_t error =
          cudaMalloc(&array.data, array.row_bytes() * array.rows() * array.slices());
      error != cudaSuccess)
    return error;
  auto& arrays = never_destroyed<LiveArrays>();
  const std::lock_guard guard(arrays.lock);
  arrays.all.insert(*result = new cudaArray(array));
  return cudaSuccess;
}

cudaError_t cudaMallocArray(cudaArray_t* result, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(result, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  if (!array) return cudaSuccess;
  if (!is_live(array)) return refuse_dead_array();
  const std::unique_ptr<cudaArray> owned(array);
  auto& arrays = never_destroyed<LiveArrays>();
  const std::lock_guard guard(arrays.lock);
  arrays.all.erase(array);
  return cudaFree(array->data);
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return is_live(array) ? give(format, array->format) : refuse_dead_array();
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  if (!is_live(array)) return refuse_dead_array();
  if (format) *format = array->format;
  if (extent) *extent = array->extent;
  if (flags) *flags = array->flags;
  return cudaSuccess;
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t array, size_t column, size_t row, const void* source,
                                size_t pitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_array_rows(true, array, column, row, source, pitch, width, height, kind,
                         std::nullopt);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t column, size_t row,
                                     const void* source, size_t pitch, size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_array_rows(true, array, column, row, source, pitch, width, height, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* target, size_t pitch, cudaArray_const_t array,
                                  size_t column, size_t row, size_t width, size_t height,
                                  cudaMemcpyKind kind) {
  return copy_array_rows(false, array, column, row, target, pitch, width, height, kind,
                         std::nullopt);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* target, size_t pitch, cudaArray_const_t array,
                                       size_t column, size_t row, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_array_rows(false, array, column, row, target, pitch, width, height, kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t target, size_t target_column, size_t target_row,
                                     cudaArray_const_t source, size_t column, size_t row,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  if (!is_live(source)) return refuse_dead_array();
  return copy_array_rows(true, target, target_column, target_row,
                         static_cast<char*>(source->data) + row * source->row_bytes() + column,
                         source->row_bytes(), width, height, kind, std::nullopt);
}

cudaError_t cudaMemcpyToArray(cudaArray_t array, size_t column, size_t row, const void* source,
                              size_t bytes, cudaMemcpyKind kind) {
  return copy_array_bytes(true, array, column, row, source, bytes, kind, std::nullopt);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t array, size_t column, size_t row, const void* source,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_array_bytes(true, array, column, row, source, bytes, kind, stream);
}

cudaError_t cudaMemcpyFromArray(void* target, cudaArray_const_t array, size_t column, size_t row,
                                size_t bytes, cudaMemcpyKind kind) {
  return copy_array_bytes(false, array, column, row, target, bytes, kind, std::nullopt);
}
