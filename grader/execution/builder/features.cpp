#include "execution/builder/features.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "support/text.hpp"

namespace warpmark::builder {
namespace {

struct Feature {
  const char* words;
  std::vector<std::string_view> signs;
};

/// A capital letter must follow the prefix, which tells cuInit from cube_root.
const char* library_of(std::string_view name) {
  static const std::vector<Feature> libraries{
      {"this part of the driver API", {"cu"}},
      {"this part of cuBLAS", {"cublas"}},
      {"this part of cuRAND", {"curand"}},
      {"this part of cuFFT", {"cufft"}},
      {"the closed library cuSPARSE", {"cusparse"}},
      {"the closed library cuSOLVER", {"cusolver"}},
      {"the closed library cuDNN", {"cudnn"}},
      {"the closed library CUPTI", {"cupti"}},
      {"the library NCCL", {"nccl"}},
      {"the closed library NVML", {"nvml"}},
      {"the closed library NVRTC", {"nvrtc"}},
      {"the closed library nvJitLink", {"nvJitLink", "__nvJitLink"}},
      {"the closed library nvJPEG", {"nvjpeg"}},
      {"the closed library NPP", {"npp", "nppi", "npps"}},
  };
  for (const auto& [words, prefixes] : libraries) {
    for (const std::string_view prefix : prefixes) {
      if (name.starts_with(prefix) && name.size() > prefix.size() && name[prefix.size()] >= 'A' &&
          name[prefix.size()] <= 'Z')
        return words;
    }
  }
  return nullptr;
}

const char* feature_of_call(std::string_view name) {
  static const std::vector<Feature> features{
      {"graphics interoperation", {"Graphics", "cudaGL", "EGL", "VDPAU", "External"}},
      {"mipmaps", {"Mipmapped"}},
      {"this part of textures and surfaces", {"Surface", "Texture", "Array"}},
      {"sharing between processes", {"Ipc", "Shareable", "ExportPointer", "ImportPointer"}},
      {"several GPUs", {"Peer", "P2P", "MultiDevice"}},
      {"this part of the driver API", {"cudaLibrary", "GetFuncBySymbol"}},
  };
  for (const auto& [words, parts] : features) {
    if (std::ranges::any_of(parts, [&](std::string_view part) { return contains(name, part); }))
      return words;
  }
  return nullptr;
}

}  // namespace

std::string refused_feature(std::string_view name) {
  const char* words = library_of(name);
  if (!words && (name.starts_with("cuda") || name.starts_with("__cuda")))
    words = feature_of_call(name);
  if (!words) return "";
  // The names of the compiler's own helpers would mean nothing to a student.
  return name.starts_with("__") ? words : fmt::format("{} ({})", words, printable(name, 80));
}

bool has_stand_in(std::string_view name) {
  const char* library = library_of(name);
  return library && std::string_view(library).starts_with("this part of");
}

bool needs_closed_library(std::string_view name) { return library_of(name) != nullptr; }

}  // namespace warpmark::builder
