#include "arrays.hpp"
#include "capture.hpp"
#include "work.hpp"

using namespace warpmark;
using namespace warpmark::preload;

namespace {

/// A blocking call passes nullopt.
using MaybeStream = std::optional<cudaStream_t>;

std::string too_wide(size_t width, size_t pitch) {
  return "its rows of " + std::to_string(width) + " bytes are wider than their pitch of " +
         std::to_string(pitch) + " bytes";
}

cudaError_t copy_symbol(bool is_target, const void* variable, const void* other, size_t bytes,
                        size_t offset, cudaMemcpyKind kind, MaybeStream stream) {
  if (kind == cudaMemcpyHostToHost ||
      kind == (is_target ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
    return record_error(cudaErrorInvalidMemcpyDirection,
                        "its direction puts the variable on the host");
  return with_symbol(variable, offset, bytes, [&](DeviceSymbol at) {
    return is_target ? copy_box(at.address, word(other), bytes, kind, stream)
                     : copy_box(word(other), at.address, bytes, kind, stream);
  });
}

cudaError_t copy_rows(void* target, size_t target_pitch, const void* source, size_t source_pitch,
                      size_t width, size_t height, cudaMemcpyKind kind, MaybeStream stream) {
  if (width > target_pitch || width > source_pitch)
    return record_error(height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue,
                        too_wide(width, std::min(target_pitch, source_pitch)));
  return copy_box(word(target), word(source), width, kind, stream,
                  {height, 1, {target_pitch}, {source_pitch}});
}

protocol::Box::Pitch pitch_of(const cudaPitchedPtr& side) {
  return {side.pitch, side.pitch * side.ysize};
}

cudaError_t copy_slices(const cudaMemcpy3DParms* parameters, MaybeStream stream) {
  if (!parameters) return record_error(cudaErrorInvalidValue);
  cudaMemcpy3DParms p = *parameters;
  if (const cudaError_t error = put_arrays_as_pointers(p); error != cudaSuccess) return error;
  const auto& [width, height, depth] = p.extent;
  for (const cudaPitchedPtr& side : {p.dstPtr, p.srcPtr}) {
    if ((height * depth > 1 && width > side.pitch) || (depth > 1 && height > side.ysize))
      return record_error(cudaErrorInvalidPitchValue, width > side.pitch
                                                          ? too_wide(width, side.pitch)
                                                          : "it has more rows than a slice does");
  }
  const auto start = [](const cudaPitchedPtr& side, cudaPos at) {
    return word(side.ptr) + at.x + at.y * pitch_of(side).row + at.z * pitch_of(side).slice;
  };
  return copy_box(start(p.dstPtr, p.dstPos), start(p.srcPtr, p.srcPos), width, p.kind, stream,
                  {height, depth, pitch_of(p.dstPtr), pitch_of(p.srcPtr)});
}

/// Only a fill of device memory is asynchronous.
cudaError_t finish_fill(const void* target, cudaError_t error) {
  const bool on_device =
      word(target) >= protocol::kDeviceBase && word(target) < protocol::kSharedBase;
  return error == cudaSuccess && !on_device ? cudaStreamSynchronize(nullptr) : error;
}

}  // namespace

cudaError_t preload::copy_box(uint64_t target, uint64_t source, size_t row_bytes,
                              cudaMemcpyKind kind, MaybeStream stream, const protocol::Box& box) {
  if (const cudaError_t error = stream ? cudaSuccess : forbid_in_capture(number_of(nullptr));
      error != cudaSuccess)
    return error;
  return submit({cudaGraphNodeTypeMemcpy,
                 {target, source, row_bytes, static_cast<uint64_t>(kind), 0, stream.has_value()},
                 box.packed()},
                stream.value_or(nullptr));
}

cudaError_t preload::fill(void* target, unsigned value, unsigned value_bytes, size_t row_bytes,
                          const protocol::Box& box, cudaStream_t stream) {
  if ((box.rows() > 1 && row_bytes > box.target.row) ||
      (box.depth > 1 && box.height * box.target.row > box.target.slice))
    return record_error(cudaErrorInvalidValue, row_bytes > box.target.row
                                                   ? too_wide(row_bytes, box.target.row)
                                                   : "it has more rows than a slice does");
  return submit(
      {cudaGraphNodeTypeMemset, {word(target), value, row_bytes, 0, value_bytes}, box.packed()},
      stream);
}

cudaError_t cudaMemcpy(void* target, const void* source, size_t bytes, cudaMemcpyKind kind) {
  return copy_box(word(target), word(source), bytes, kind, std::nullopt);
}

cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_box(word(target), word(source), bytes, kind, stream);
}

cudaError_t cudaMemcpy2D(void* target, size_t target_pitch, const void* source, size_t source_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rows(target, target_pitch, source, source_pitch, width, height, kind, std::nullopt);
}

cudaError_t cudaMemcpy2DAsync(void* target, size_t target_pitch, const void* source,
                              size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_rows(target, target_pitch, source, source_pitch, width, height, kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
  return copy_slices(parameters, std::nullopt);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
  return copy_slices(parameters, stream);
}

cudaError_t cudaMemcpyPeer(void* target, int to, const void* source, int from, size_t bytes) {
  return to == 0 && from == 0
             ? copy_box(word(target), word(source), bytes, cudaMemcpyDeviceToDevice, std::nullopt)
             : record_error(cudaErrorInvalidDevice);
}

cudaError_t cudaMemcpyPeerAsync(void* target, int to, const void* source, int from, size_t bytes,
                                cudaStream_t stream) {
  return to == 0 && from == 0
             ? copy_box(word(target), word(source), bytes, cudaMemcpyDeviceToDevice, stream)
             : record_error(cudaErrorInvalidDevice);
}

cudaError_t cudaMemcpyToSymbol(const void* variable, const void* source, size_t bytes,
                               size_t offset, cudaMemcpyKind kind) {
  return copy_symbol(true, variable, source, bytes, offset, kind, std::nullopt);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* variable, const void* source, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(true, variable, source, bytes, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* target, const void* variable, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_symbol(false, variable, target, bytes, offset, kind, std::nullopt);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* target, const void* variable, size_t bytes,
                                      size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(false, variable, target, bytes, offset, kind, stream);
}

cudaError_t cudaMemsetAsync(void* target, int byte, size_t bytes, cudaStream_t stream) {
  return fill(target, byte, 1, bytes, {}, stream);
}

cudaError_t cudaMemset(void* target, int byte, size_t bytes) {
  return finish_fill(target, cudaMemsetAsync(target, byte, bytes));
}

cudaError_t cudaMemset2DAsync(void* target, size_t pitch, int byte, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill(target, byte, 1, width, {height, 1, {pitch}}, stream);
}

cudaError_t cudaMemset2D(void* target, size_t pitch, int byte, size_t width, size_t height) {
  return finish_fill(target, cudaMemset2DAsync(target, pitch, byte, width, height));
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr target, int byte, cudaExtent extent,
                              cudaStream_t stream) {
  return fill(target.ptr, byte, 1, extent.width, {extent.height, extent.depth, pitch_of(target)},
              stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr target, int byte, cudaExtent extent) {
  return finish_fill(target.ptr, cudaMemset3DAsync(target, byte, extent));
}
