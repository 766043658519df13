#include "support/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark {
namespace {

/// The directory is beside the program in a build tree, and beside `bin` in an installed one.
fs::path own_directory(const char* name) {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path installed = folder.parent_path() / name / "warpmark";
  return !fs::exists(folder / name) && fs::exists(installed) ? installed : folder / name;
}

void unlock_folders(const fs::path& folder) {
  std::error_code ignored;
  fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, ignored);
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (fs::is_directory(entry.symlink_status(ignored))) unlock_folders(entry.path());
  }
}

}  // namespace

std::string read_file(const fs::path& path, size_t limit) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) {
    throw UsageError(fmt::format("{}: cannot be read ({}). Check the path and its permissions.",
                                 path.string(), std::strerror(errno)));
  }
  std::string content;
  std::array<char, 16384> block{};
  while (stream && content.size() < limit) {
    stream.read(block.data(), block.size());
    content.append(block.data(), std::min<size_t>(stream.gcount(), limit - content.size()));
  }
  return content;
}

void write_file(const fs::path& path, std::string_view content) {
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  std::ofstream stream(path, std::ios::binary);
  stream << content << std::flush;
  if (!stream) {
    throw UsageError(fmt::format("{}: cannot be written ({}). Choose another place.", path.string(),
                                 std::strerror(errno)));
  }
}

std::vector<fs::path> regular_files(const fs::path& root) {
  std::vector<fs::path> files;
  std::error_code error;
  fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied,
                                         error);
  for (; !error && entry != fs::end(entry); entry.increment(error)) {
    std::error_code vanished;
    if (fs::is_regular_file(entry->symlink_status(vanished))) {
      files.push_back(entry->path().lexically_relative(root));
    }
  }
  std::ranges::sort(files);
  return files;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_normal().lexically_relative(folder.lexically_normal());
  return !relative.empty() && *relative.begin() != "..";
}

std::optional<fs::path> find_program(std::string_view program) {
  // The tools of a private prefix must be used together, so they take precedence over PATH.
  fs::path own = fs::path(WARPMARK_TOOL_FOLDER) / program;
  if (own.is_absolute() && access(own.c_str(), X_OK) == 0) return own;
  const char* search_path = std::getenv("PATH");
  for (const auto& folder : split(search_path ? search_path : "/usr/bin:/bin", ':')) {
    fs::path candidate = fs::path(folder) / program;
    if (candidate.is_absolute() && access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  return std::nullopt;
}

fs::path helper_directory() { return own_directory("libexec"); }

fs::path data_directory() { return own_directory("share"); }

fs::path user_setting(const fs::path& name) {
  const char* configuration = std::getenv("XDG_CONFIG_HOME");
  const char* home = std::getenv("HOME");
  if (configuration && *configuration) return fs::path(configuration) / "warpmark" / name;
  return home ? fs::path(home) / ".config/warpmark" / name : fs::path();
}

ScratchDirectory::ScratchDirectory() {
  const char* base = std::getenv("TMPDIR");
  std::string pattern = fs::absolute(fs::path(base && *base ? base : "/tmp") / "warpmark-XXXXXX");
  if (!mkdtemp(pattern.data())) {
    throw CannotRun(
        fmt::format("no scratch folder can be made at {} ({}). Set TMPDIR to a writable folder.",
                    pattern, std::strerror(errno)));
  }
  path_ = pattern;
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code error;
  fs::remove_all(path_, error);
  if (!error) return;
  unlock_folders(path_);
  fs::remove_all(path_, error);
}

void Descriptor::close() {
  if (is_open()) ::close(number_);
  number_ = -1;
}

}  // namespace warpmark
