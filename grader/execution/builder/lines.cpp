#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "execution/builder/build.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

constexpr size_t kMostAddresses = 4000;

/// Parses addr2line's "/build/./src/main.cu:12 (discriminator 1)".
std::optional<trace::SourceLine> own_line(const std::string& text) {
  const size_t colon = text.rfind(':');
  const fs::path file = fs::path(text.substr(0, colon)).lexically_normal();
  int line = 0;
  if (colon != std::string::npos)
    std::from_chars(text.data() + colon + 1, text.data() + text.size(), line);
  if (line == 0 || !is_within(file, kBuildRoot) || contains(file.filename().string(), "cudafe1"))
    return std::nullopt;
  return trace::SourceLine{file.lexically_relative(kBuildRoot), line};
}

}  // namespace

void resolve_lines(const Program& program, const Toolchain& toolchain,
                   const std::vector<trace::Stack*>& stacks) {
  std::map<uint64_t, std::vector<trace::SourceLine>> lines;
  std::vector<std::string> command{"addr2line", "--addresses", "--inlines", "-e",
                                   fs::path(kBuildRoot) / program.executable};
  for (const trace::Stack* stack : stacks) {
    for (const uint64_t address : stack->addresses) {
      if (lines.size() < kMostAddresses && lines.try_emplace(address).second)
        command.push_back(fmt::format("{:#x}", address));
    }
  }
  if (lines.empty()) return;
  uint64_t address = 0;
  for (const std::string& text :
       split(sandbox::run(toolchain.job(command, program.folder, false)).output, '\n')) {
    if (text.starts_with("0x")) {
      std::from_chars(text.data() + 2, text.data() + text.size(), address, 16);
    } else if (const auto line = own_line(text)) {
      lines[address].push_back(*line);
    }
  }
  for (trace::Stack* stack : stacks) {
    for (const uint64_t at : stack->addresses)
      std::ranges::copy(lines[at], std::back_inserter(stack->lines));
  }
}

}  // namespace warpmark::builder
