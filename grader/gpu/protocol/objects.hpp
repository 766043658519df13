#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

/// CUDA keeps the layouts of these objects to itself, so the stand-ins and the virtual GPU agree on
/// their own.
namespace warpmark::protocol {

/// The handle of a texture or a surface is the address of one of these in device memory.
struct Texture {
  static constexpr uint64_t kMark = 0x7465'7874'7572'6521;
  /// The values match cudaChannelFormatKind and cudaTextureAddressMode.
  enum Format : uint8_t { Signed, Unsigned, Float };
  enum AddressMode : uint8_t { Wrap, Clamp, Mirror, Border };

  uint64_t mark = kMark;
  uint64_t address = 0;
  uint64_t row_bytes = 0;
  /// The third size counts slices or layers.
  std::array<uint32_t, 3> sizes{1, 1, 1};
  std::array<uint32_t, 4> border{};
  std::array<AddressMode, 3> modes{};
  Format format = Float;
  uint8_t channels = 1;
  uint8_t channel_bytes = 4;
  uint8_t is_linear_memory = 0;
  uint8_t interpolates = 0;
  uint8_t has_unit_coordinates = 0;
  /// Integers are read as floats from 0 or -1 to 1.
  uint8_t has_unit_values = 0;

  uint64_t texel_bytes() const { return uint64_t{channels} * channel_bytes; }
};

/// This fills the 128 bytes of a CUtensorMap.
struct TensorMap {
  static constexpr uint32_t kMark = 0x746D'6121;
  static constexpr size_t kMostRank = 5;

  uint32_t mark = kMark;
  uint8_t rank = 0;
  uint8_t element_bytes = 0;
  /// A swizzle permutes 16-byte pieces within rows of so many bytes; 0 stands for none.
  uint8_t swizzle_bytes = 0;
  uint64_t address = 0;
  /// Elements beyond the tensor are loaded as this.
  uint64_t filler = 0;
  std::array<uint64_t, kMostRank> sizes{};
  std::array<uint64_t, kMostRank> stride_bytes{};
  std::array<uint16_t, kMostRank> box{};
  std::array<uint8_t, kMostRank> steps{};
};
static_assert(sizeof(TensorMap) <= 128);

}  // namespace warpmark::protocol
