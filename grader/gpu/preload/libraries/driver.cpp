// Of the driver API, programs that otherwise use the runtime need only tensor maps.
#include <cuda.h>

#include <cstring>
#include <map>

#include "gpu/protocol/objects.hpp"
#include "routines.hpp"

using namespace warpmark::preload;
using warpmark::protocol::TensorMap;

namespace {

void expect_of_map(bool holds, const char* reason) {
  if (!holds) throw Refused{CUDA_ERROR_INVALID_VALUE, reason};
}

void describe_elements(CUtensorMapDataType type, bool fills_with_nan, TensorMap& map) {
  // The sizes are in the order of the types, of which the last seven are floating-point.
  constexpr std::array<uint8_t, 13> kBytes{1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
  constexpr uint64_t kNans = 0x7FF7'7FF7'7FF7'7FF7;
  expect_of_map(static_cast<size_t>(type) < kBytes.size(),
                "its data type is none that this GPU has");
  expect_of_map(!fills_with_nan || type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
                "only floating-point types can be filled with NaNs");
  map.element_bytes = kBytes.at(type);
  map.filler = fills_with_nan ? kNans : 0;
}

}  // namespace

CUresult cuTensorMapEncodeTiled(CUtensorMap* result, CUtensorMapDataType type, cuuint32_t rank,
                                void* address, const cuuint64_t* sizes,
                                const cuuint64_t* stride_bytes, const cuuint32_t* box,
                                const cuuint32_t* steps, CUtensorMapInterleave interleave,
                                CUtensorMapSwizzle swizzle, CUtensorMapL2promotion /*promotion*/,
                                CUtensorMapFloatOOBfill filling) try {
  constexpr unsigned kAlignment = 16;
  if (interleave != CU_TENSOR_MAP_INTERLEAVE_NONE) refuse_feature("interleaved tensor maps");
  expect_of_map(result && sizes && box && steps && rank >= 1 && rank <= TensorMap::kMostRank &&
                    (stride_bytes || rank == 1),
                "it needs all its arrays, and 1 to 5 dimensions");
  expect_of_map(word(address) % kAlignment == 0, "the tensor must start at a multiple of 16 bytes");
  expect_of_map(swizzle <= CU_TENSOR_MAP_SWIZZLE_128B, "its swizzle is none that this GPU has");
  TensorMap map{.rank = static_cast<uint8_t>(rank),
                .swizzle_bytes = static_cast<uint8_t>(
                    swizzle == CU_TENSOR_MAP_SWIZZLE_NONE ? 0 : kAlignment << swizzle),
                .address = word(address)};
  describe_elements(type, filling != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE, map);
  map.steps.fill(1);
  for (size_t axis = 0; axis < rank; ++axis) {
    expect_of_map(sizes[axis] > 0 && sizes[axis] <= uint64_t{1} << 32, "a size is 0 or too large");
    expect_of_map(box[axis] > 0 && box[axis] <= 256,
                  "each side of the box must have 1 to 256 elements");
    expect_of_map(steps[axis] > 0 && steps[axis] <= 8, "each element stride must be 1 to 8");
    expect_of_map(axis == 0 || stride_bytes[axis - 1] % kAlignment == 0,
                  "each stride counts bytes, and must be a multiple of 16");
    map.sizes.at(axis) = sizes[axis];
    map.box.at(axis) = static_cast<uint16_t>(box[axis]);
    if (axis == 0) continue;
    map.stride_bytes.at(axis) = stride_bytes[axis - 1];
    map.steps.at(axis) = static_cast<uint8_t>(steps[axis]);
  }
  const unsigned row_bytes = box[0] * map.element_bytes;
  expect_of_map(
      row_bytes % kAlignment == 0 && (map.swizzle_bytes == 0 || row_bytes <= map.swizzle_bytes),
      "a row of the box must have a multiple of 16 bytes, and no more than the swizzle spans");
  *result = {};
  std::memcpy(result, &map, sizeof map);
  return CUDA_SUCCESS;
} catch (const Refused& refused) {
  return static_cast<CUresult>(report_refusal(refused, "CUDA_ERROR_INVALID_VALUE"));
}

CUresult cuInit(unsigned /*flags*/) { return CUDA_SUCCESS; }

CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = error == CUDA_SUCCESS ? "CUDA_SUCCESS" : "CUDA_ERROR_INVALID_VALUE";
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  *text = cudaGetErrorString(static_cast<cudaError_t>(error));
  return CUDA_SUCCESS;
}

extern "C" {

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function,
                                             unsigned /*version*/, unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult* status) {
  const std::map<std::string_view, void*> functions{
      {"cuTensorMapEncodeTiled", reinterpret_cast<void*>(cuTensorMapEncodeTiled)},
      {"cuGetErrorName", reinterpret_cast<void*>(cuGetErrorName)},
      {"cuGetErrorString", reinterpret_cast<void*>(cuGetErrorString)}};
  if (!functions.contains(name)) refuse_feature(std::string("the call ") + name);
  if (status) *status = cudaDriverEntryPointSuccess;
  return give(function, functions.at(name));
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, status);
}
}
