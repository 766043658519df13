#include <cstring>

#include "arrays.hpp"
#include "gpu/protocol/objects.hpp"

using namespace warpmark;
using namespace warpmark::preload;
using protocol::Texture;

namespace {

constexpr uint64_t kTextureAlignment = 512;
constexpr uint64_t kTexturePitchAlignment = 32;

cudaError_t describe_memory(const cudaResourceDesc& resource, Texture& texture) {
  if (resource.resType == cudaResourceTypeMipmappedArray)
    ask({protocol::Verb::Refuse, {}, "mipmaps"});
  const bool is_array = resource.resType == cudaResourceTypeArray;
  if (is_array && !is_live(resource.res.array.array))
    return record_error(cudaErrorInvalidResourceHandle,
                        "its array was never allocated, or has been freed");
  const auto& pitched = resource.res.pitch2D;
  cudaArray array =
      is_array ? *resource.res.array.array
               : cudaArray{pitched.devPtr, pitched.desc, {pitched.width, pitched.height, 0}};
  if (const cudaError_t error = check_format(array.format); error != cudaSuccess) return error;
  texture.is_linear_memory = resource.resType == cudaResourceTypeLinear ? 1 : 0;
  if (texture.is_linear_memory != 0)
    array.extent = {resource.res.linear.sizeInBytes / array.texel_bytes(), 0, 0};
  texture.address = word(array.data);
  texture.row_bytes =
      resource.resType == cudaResourceTypePitch2D ? pitched.pitchInBytes : array.row_bytes();
  texture.sizes = {static_cast<uint32_t>(array.extent.width), static_cast<uint32_t>(array.rows()),
                   static_cast<uint32_t>(array.slices())};
  texture.format = static_cast<Texture::Format>(array.format.f);
  texture.channel_bytes = static_cast<uint8_t>(array.format.x / 8);
  texture.channels = static_cast<uint8_t>(array.texel_bytes() / texture.channel_bytes);
  if (texture.address == 0 || texture.address % kTextureAlignment != 0 || array.extent.width == 0)
    return record_error(cudaErrorInvalidValue,
                        "its memory must start at a multiple of 512 bytes, and must not be empty");
  if (resource.resType == cudaResourceTypePitch2D &&
      (texture.row_bytes % kTexturePitchAlignment != 0 || texture.row_bytes < array.row_bytes()))
    return record_error(
        cudaErrorInvalidValue,
        "its pitch must hold a row, and be a multiple of 32 bytes as that of cudaMallocPitch is");
  return cudaSuccess;
}

cudaError_t describe_reading(const cudaTextureDesc& reading, Texture& texture) {
  if (reading.sRGB != 0) ask({protocol::Verb::Refuse, {}, "sRGB textures"});
  const bool has_floats = texture.format == Texture::Float;
  texture.has_unit_values = reading.readMode == cudaReadModeNormalizedFloat ? 1 : 0;
  if (texture.has_unit_values != 0 && (has_floats || texture.channel_bytes == 4))
    return record_error(cudaErrorInvalidNormSetting,
                        "only integers of 8 or 16 bits can be read as normalised floats");
  if (texture.is_linear_memory != 0) return cudaSuccess;
  texture.interpolates = reading.filterMode == cudaFilterModeLinear ? 1 : 0;
  if (texture.interpolates != 0 && !has_floats && texture.has_unit_values == 0)
    return record_error(cudaErrorInvalidFilterSetting,
                        "linear filtering needs floats, or cudaReadModeNormalizedFloat");
  texture.has_unit_coordinates = reading.normalizedCoords != 0 ? 1 : 0;
  for (size_t axis = 0; axis < texture.modes.size(); ++axis)
    texture.modes.at(axis) = static_cast<Texture::AddressMode>(reading.addressMode[axis]);
  std::memcpy(texture.border.data(), reading.borderColor, sizeof texture.border);
  return cudaSuccess;
}

cudaError_t create_object(unsigned long long* handle, const Texture& texture) {
  return forward_into(handle, {protocol::Verb::CreateObject,
                               {},
                               {reinterpret_cast<const char*>(&texture), sizeof texture}});
}

}  // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* reading,
                                    const cudaResourceViewDesc* view) {
  if (view) ask({protocol::Verb::Refuse, {}, "resource views of textures"});
  if (!resource || !reading)
    return record_error(cudaErrorInvalidValue, "one of its pointers is null");
  Texture texture;
  cudaError_t error = describe_memory(*resource, texture);
  if (error == cudaSuccess) error = describe_reading(*reading, texture);
  return error == cudaSuccess ? create_object(handle, texture) : error;
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* handle, const cudaResourceDesc* resource) {
  if (!resource || resource->resType != cudaResourceTypeArray)
    return record_error(cudaErrorInvalidValue, "a surface needs a CUDA array");
  Texture surface;
  const cudaError_t error = describe_memory(*resource, surface);
  return error == cudaSuccess ? create_object(handle, surface) : error;
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) {
  return forward({protocol::Verb::DestroyObject, {handle}});
}
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) {
  return forward({protocol::Verb::DestroyObject, {handle}});
}
