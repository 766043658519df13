#include "gpu/vgpu/decode/own_lines.hpp"

#include <filesystem>

#include "support/text.hpp"

namespace warpmark::vgpu {
namespace {

/// The name is truncated because each operation gets a copy of it.
std::string relative_name(const std::filesystem::path& file, const std::string& root) {
  return printable(file.lexically_normal().lexically_relative(root).string(), 200);
}

}  // namespace

OwnLines::OwnLines(const ptx::Module& module, const std::string& source_root) {
  for (const auto& [number, name] : module.files) {
    if (name.starts_with(source_root)) files_[number] = relative_name(name, source_root);
  }
  // A caller comes before what is inlined into it.
  for (const ptx::Location& location : module.locations) {
    const ptx::Location outer = location.caller < 0 ? ptx::Location{} : lines_[location.caller];
    lines_.push_back(files_.contains(location.file) ? location : outer);
  }
}

trace::SourceLine OwnLines::at(int location) const {
  if (location < 0 || lines_[location].line == 0) return {};
  return {files_.at(lines_[location].file), lines_[location].line};
}

}  // namespace warpmark::vgpu
