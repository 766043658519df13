#include "sandbox/kernel_files.hpp"

#include <fstream>
#include <sstream>

namespace warpmark::sandbox {

std::string read_quietly(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

uint64_t number_in(const fs::path& file, std::string_view label, uint64_t otherwise) {
  const std::string text = "\n" + read_quietly(file);
  const size_t at = text.find(std::string("\n").append(label));
  uint64_t number = 0;
  return at != std::string::npos && std::istringstream(text.substr(at + 1 + label.size())) >> number
             ? number
             : otherwise;
}

}  // namespace warpmark::sandbox
