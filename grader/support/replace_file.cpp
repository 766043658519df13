#include "support/replace_file.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>

#include "support/error.hpp"

namespace warpmark {

void replace_file(const fs::path& path, std::string_view content) {
  // The temporary name is fixed, so the next call removes what a killed one left.
  const fs::path draft = path.parent_path() / ".draft";
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  std::ofstream stream(draft, std::ios::binary);
  stream << content;
  stream.close();
  if (stream && std::rename(draft.c_str(), path.c_str()) == 0) return;
  const std::string cause = std::strerror(errno);
  fs::remove(draft, ignored);
  throw CannotRun(
      fmt::format("{}: cannot be written ({}). Check the disk's room and the permissions, and "
                  "repeat the command.",
                  path.string(), cause));
}

}  // namespace warpmark
