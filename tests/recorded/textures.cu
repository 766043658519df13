// Prints what textures and surfaces give, for each kind of memory, format, address mode and filter.
#include <cuda_fp16.h>

#include <cstdio>
#include <vector>

constexpr int kSamples = 24;
__managed__ float4 samples[kSamples];

__device__ float place(int axis, float size, bool is_unit) {
  const float part = ((threadIdx.x + 1) * (axis + 3) * 2654435761u >> 12) / 1048576.0f;
  return (threadIdx.x % 3 ? part : 5 * part - 2) * (is_unit ? 1 : size);
}

enum Shape { kLine, kPlane, kVolume, kLayers, kGather };

template <Shape kShape>
__global__ void sample(cudaTextureObject_t texture, bool is_unit) {
  const float x = place(0, 7, is_unit), y = place(1, 5, is_unit), z = place(2, 3, is_unit);
  float4& result = samples[threadIdx.x];
  if (kShape == kLine) result = tex1D<float4>(texture, x);
  if (kShape == kPlane) result = tex2D<float4>(texture, x, y);
  if (kShape == kVolume) result = tex3D<float4>(texture, x, y, z);
  if (kShape == kLayers) result = tex2DLayered<float4>(texture, x, y, threadIdx.x % 5);
  if (kShape == kGather) result = tex2Dgather<float4>(texture, x, y, 0);
}

template <class Whole>
__global__ void sample_whole(cudaTextureObject_t texture, bool is_linear) {
  const Whole texel = is_linear ? tex1Dfetch<Whole>(texture, 2 * int(threadIdx.x) - 5)
                                : tex2D<Whole>(texture, place(0, 7, false), place(1, 5, false));
  samples[threadIdx.x] = make_float4(texel.x, texel.y, texel.z, texel.w);
}

void print_samples(const char* name, int channels = 1) {
  printf("%s, %s ~ 2e-7 1", name, cudaGetErrorName(cudaDeviceSynchronize()));
  for (int i = 0; i < kSamples; ++i) printf(" %.8g", (&samples[i].x)[i % channels]);
  puts("");
}

template <class Channel>
std::vector<Channel> values() {
  std::vector<Channel> all(4096);
  for (unsigned i = 0; i < all.size(); ++i)
    all[i] = Channel(int((i + 1) * (i + 9) * 2654435761u) >> (sizeof(Channel) == 1 ? 24 : 16));
  return all;
}

template <class Channel>
cudaResourceDesc array_of(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
  cudaResourceDesc resource{cudaResourceTypeArray};
  cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
  std::vector<Channel> texels = values<Channel>();
  const size_t rows = extent.height ? extent.height : 1,
               bytes = (format.x + format.y + format.z + format.w) / 8;
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), extent.width * bytes, extent.width, rows);
  copy.dstArray = resource.res.array.array;
  copy.extent = {extent.width, rows, extent.depth ? extent.depth : 1};
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  return resource;
}

cudaTextureDesc reading(int mode, bool mixes, bool is_unit, bool has_unit_values = false) {
  cudaTextureDesc how{
      {cudaTextureAddressMode(mode), cudaTextureAddressMode(mode), cudaTextureAddressMode(mode)},
      cudaTextureFilterMode(mixes),
      cudaTextureReadMode(has_unit_values)};
  how.normalizedCoords = is_unit;
  for (int i = 0; i < 4; ++i) how.borderColor[i] = 0.3019f + 0.2007f * i;
  return how;
}

cudaTextureObject_t texture_of(const cudaResourceDesc& resource, const cudaTextureDesc& how) {
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &how, nullptr);
  return texture;
}

template <Shape kShape>
void show(const char* name, const cudaResourceDesc& resource, const cudaTextureDesc& how,
          int channels = 1) {
  const cudaTextureObject_t texture = texture_of(resource, how);
  sample<kShape><<<1, kSamples>>>(texture, how.normalizedCoords);
  printf("mode %d, filter %d, unit %d, ", how.addressMode[0], how.filterMode, how.normalizedCoords);
  print_samples(name, channels);
  cudaDestroyTextureObject(texture);
}

__global__ void use_surfaces(cudaSurfaceObject_t plane, cudaSurfaceObject_t volume) {
  const int i = threadIdx.x;
  if (i < 7) surf2Dwrite(100.0f + i, plane, 4 * i, i % 5);
  if (i < 3) surf3Dwrite(make_uchar4(i, 2, 3, 4), volume, 4 * i, i, i);
  surf2Dwrite(-1.0f, plane, 4 * (7 + i), 0, cudaBoundaryModeZero);
  __syncthreads();
  samples[i] = make_float4(surf2Dread<float>(plane, 4 * (i - 9), i % 7 - 1, cudaBoundaryModeClamp),
                           surf2Dread<float>(plane, 4 * (i % 9 - 1), i % 6, cudaBoundaryModeZero),
                           surf3Dread<uchar4>(volume, 4 * (i % 7), i % 5, i % 3).x, 0);
}

#define STATUS(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

cudaError_t create(const cudaResourceDesc& resource, const cudaTextureDesc& how) {
  cudaTextureObject_t texture;
  const cudaError_t error = cudaCreateTextureObject(&texture, &resource, &how, nullptr);
  cudaGetLastError();
  return error;
}

int main() {
  const cudaChannelFormatDesc single = cudaCreateChannelDesc<float>();
  const cudaResourceDesc line = array_of<float>(single, {7, 0, 0}),
                         plane = array_of<float>(single, {7, 5, 0}, cudaArraySurfaceLoadStore),
                         volume = array_of<float>(single, {7, 5, 3});
  for (int mode = 0; mode < 4; ++mode) {
    for (int way = 0; way < 4; ++way) show<kPlane>("plane", plane, reading(mode, way & 1, way & 2));
    show<kLine>("line", line, reading(mode, true, true));
    show<kVolume>("volume", volume, reading(mode, true, true));
  }
  show<kLayers>("layers", array_of<float>(single, {7, 5, 3}, cudaArrayLayered),
                reading(1, true, false));
  show<kGather>("gather", array_of<float>(single, {7, 5, 0}, cudaArrayTextureGather),
                reading(1, false, false), 4);
  show<kPlane>("unused channels", plane, reading(3, false, false), 4);
  const cudaResourceDesc bytes =
      array_of<unsigned char>(cudaCreateChannelDesc<uchar4>(), {7, 5, 0});
  for (const bool mixes : {false, true}) {
    show<kPlane>("float4", array_of<float>(cudaCreateChannelDesc<float4>(), {7, 5, 0}),
                 reading(3, mixes, false), 4);
    show<kPlane>("half", array_of<half>(cudaCreateChannelDescHalf(), {7, 5, 0}),
                 reading(3, mixes, false));
    show<kPlane>("uchar4", bytes, reading(3, mixes, false, true), 4);
    show<kPlane>("char2", array_of<signed char>(cudaCreateChannelDesc<char2>(), {7, 5, 0}),
                 reading(1, mixes, false, true), 2);
    show<kPlane>("ushort",
                 array_of<unsigned short>(cudaCreateChannelDesc<unsigned short>(), {7, 5, 0}),
                 reading(1, mixes, false, true));
    show<kPlane>("short", array_of<short>(cudaCreateChannelDesc<short>(), {7, 5, 0}),
                 reading(1, mixes, false, true));
  }
  sample_whole<uchar4><<<1, kSamples>>>(texture_of(bytes, reading(1, false, false)), false);
  print_samples("whole bytes", 4);

  int* memory;
  cudaMalloc(&memory, 16384);
  cudaMemcpy(memory, values<int>().data(), 16384, cudaMemcpyHostToDevice);
  cudaResourceDesc linear{cudaResourceTypeLinear}, pitched{cudaResourceTypePitch2D};
  linear.res.linear = {memory, cudaCreateChannelDesc<int4>(), 30 * sizeof(int4)};
  sample_whole<int4><<<1, kSamples>>>(texture_of(linear, reading(1, false, false)), true);
  print_samples("linear memory", 4);
  pitched.res.pitch2D = {memory, cudaCreateChannelDesc<short4>(), 7, 5, 96};
  sample_whole<short4><<<1, kSamples>>>(texture_of(pitched, reading(1, false, false)), false);
  print_samples("pitched memory", 4);

  cudaSurfaceObject_t flat, deep;
  const cudaResourceDesc cells = array_of<unsigned char>(cudaCreateChannelDesc<uchar4>(), {7, 5, 3},
                                                         cudaArraySurfaceLoadStore);
  STATUS(cudaCreateSurfaceObject(&flat, &plane));
  STATUS(cudaCreateSurfaceObject(&deep, &cells));
  use_surfaces<<<1, kSamples>>>(flat, deep);
  print_samples("surfaces", 3);
  STATUS(cudaMemcpy2DFromArray(samples, 32, plane.res.array.array, 4, 1, 20, 4, cudaMemcpyDefault));
  print_samples("part of an array");

  STATUS(create(bytes, reading(1, true, false)));
  STATUS(create(plane, reading(1, false, false, true)));
  STATUS(create(linear, reading(1, false, false, true)));
  linear.res.linear.devPtr = memory + 1;
  STATUS(create(linear, reading(1, false, false)));
  linear.res.linear.devPtr = memory + 64;
  STATUS(create(linear, reading(1, false, false)));
  pitched.res.pitch2D.pitchInBytes = 56;
  STATUS(create(pitched, reading(1, false, false)));
  STATUS(cudaCreateSurfaceObject(&flat, &line));
  STATUS(cudaCreateSurfaceObject(&flat, &pitched));
  STATUS(cudaMemcpy2DToArray(plane.res.array.array, 0, 0, memory, 32, 32, 5, cudaMemcpyDefault));
  STATUS(cudaMemcpy2DToArray(plane.res.array.array, 0, 0, memory, 7, 28, 5, cudaMemcpyDefault));
  cudaArray_t array;
  const cudaChannelFormatDesc three = {32, 32, 32, 0, cudaChannelFormatKindFloat};
  STATUS(cudaMallocArray(&array, &three, 4, 4));
  STATUS(cudaMallocArray(&array, &single, 0, 4));
  STATUS(cudaDestroySurfaceObject(deep));
  STATUS(cudaFreeArray(cells.res.array.array));
}
