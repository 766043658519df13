#include "gpu/vgpu/decode/features.hpp"

#include <vector>

#include "support/text.hpp"

namespace warpmark::vgpu {
namespace {

struct Feature {
  std::string name;
  std::vector<std::string_view> prefixes;
};

std::string describe(const std::vector<Feature>& features, const std::string& kind,
                     std::string_view word) {
  std::string plain = kind + printable(word, 80);
  for (const Feature& feature : features) {
    for (const std::string_view prefix : feature.prefixes) {
      if (word.starts_with(prefix)) return feature.name + " (" + plain + ")";
    }
  }
  return plain;
}

}  // namespace

std::string describe_instruction(std::string_view opcode) {
  static const std::vector<Feature> features{
      {"this form of textures", {"tex.", "tld4.", "txq.", "istypep."}},
      {"this form of surfaces", {"suld.", "sust.", "sured.", "suq."}},
      {"this form of tensor cores", {"wmma.", "mma.", "wgmma."}},
      {"this form of bulk copies", {"cp.async.bulk.", "cp.reduce.", "red.async.", "tensormap."}},
  };
  return describe(features, "the instruction ", opcode);
}

std::string describe_function(std::string_view name) {
  static const std::vector<Feature> features{
      {"this part of dynamic parallelism",
       {"__cudaCDP", "cudaLaunchDevice", "cudaGetParameterBuffer", "cnp"}},
  };
  return describe(features, "the device function ", name);
}

}  // namespace warpmark::vgpu
