#include "vgpu/decode/names.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace warpmark::vgpu {

std::string plain_name(const std::string& mangled) {
  const std::unique_ptr<char, void (*)(void*)> full(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!full) return mangled;
  std::string name;
  int depth = 0;
  for (const char c : std::string_view(full.get())) {
    if (c == '<' || c == '(') ++depth;
    if (depth == 0) name += c;
    if (c == '>' || c == ')') --depth;
  }
  return name.substr(name.find_last_of(": ") + 1);
}

}  // namespace warpmark::vgpu
