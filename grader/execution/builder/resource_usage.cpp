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

/// Parses "0 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads".
uint32_t spilled_bytes_in(const std::string& line) {
  const std::vector<std::string> words = split_words(line);
  uint32_t all = 0;
  for (size_t i = 0; i + 2 < words.size(); ++i) {
    uint32_t bytes = 0;
    if (words[i + 2] == "spill")
      std::from_chars(words[i].data(), words[i].data() + words[i].size(), bytes);
    all += bytes;
  }
  return all;
}

}  // namespace

std::string take_resource_usage(const std::string& log, trace::ResourceTable& table) {
  std::vector<std::string> rest;
  std::string kernel;
  uint32_t spilled_bytes = 0;
  for (const std::string& line : split(log, '\n')) {
    if (contains(line, " bytes stack frame, ")) {
      spilled_bytes = spilled_bytes_in(line);
    } else if (!line.starts_with("ptxas info") && !line.starts_with("nvlink info")) {
      rest.push_back(line);
    } else if (const std::vector<std::string> quoted = split(line, '\''); quoted.size() > 2) {
      kernel = quoted[1];
      spilled_bytes = 0;
    } else if (const uint32_t count = registers_in(line); count > 0) {
      // The linker's count comes last, and includes the functions of other files.
      table[kernel] = {count, std::max(spilled_bytes, table[kernel].spilled_bytes)};
    }
  }
  return join(rest, "\n");
}

}  // namespace warpmark::builder
