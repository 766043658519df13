#include "execution/builder/resource_usage.hpp"

#include <algorithm>
#include <charconv>

#include "support/text.hpp"

namespace warpmark::builder {
namespace {

constexpr uint32_t kMostRegisters = 255;

/// Parses ptxas's "Used 10 registers" and nvlink's "used 10 registers". Other lines give 0.
uint32_t registers_in(const std::string& line) {
  const std::vector<std::string> words = split_words(line.substr(line.find(':') + 1));
  uint32_t count = 0;
  if (words.size() > 2 && words[2].starts_with("registers"))
    std::from_chars(words[1].data(), words[1].data() + words[1].size(), count);
  return std::min(count, kMostRegisters);
}

}  // namespace

std::string take_resource_usage(const std::string& log, RegisterCounts& counts) {
  std::vector<std::string> rest;
  std::string kernel;
  for (const std::string& line : split(log, '\n')) {
    if (!line.starts_with("ptxas info") && !line.starts_with("nvlink info")) {
      if (!contains(line, " bytes stack frame, ")) rest.push_back(line);
    } else if (const std::vector<std::string> quoted = split(line, '\''); quoted.size() > 2) {
      kernel = quoted[1];
    } else if (const uint32_t count = registers_in(line); count > 0) {
      // The linker's count comes last, and includes the functions of other files.
      counts[kernel] = count;
    }
  }
  return join(rest, "\n");
}

}  // namespace warpmark::builder
