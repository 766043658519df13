#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpmark {

namespace fs = std::filesystem;

inline constexpr uint64_t kMiB = uint64_t{1} << 20;
inline constexpr uint64_t kGiB = uint64_t{1} << 30;

/// Silently truncates to `limit` bytes. Throws UsageError if the file cannot be opened.
std::string read_file(const fs::path& path, size_t limit = size_t{64} << 20);
/// Creates missing parent folders. Throws UsageError on failure.
void write_file(const fs::path& path, std::string_view content);
/// Returns sorted paths relative to `root`. Links are neither listed nor followed.
std::vector<fs::path> regular_files(const fs::path& root);
bool is_within(const fs::path& path, const fs::path& folder);
std::optional<fs::path> find_program(std::string_view program);

fs::path helper_directory();
fs::path data_directory();
/// Returns an empty path if neither XDG_CONFIG_HOME nor HOME is set.
fs::path user_setting(const fs::path& name);

class ScratchDirectory {
 public:
  ScratchDirectory();
  ~ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept { std::swap(number_, other.number_); }
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }
  int get() const { return number_; }
  bool is_open() const { return number_ >= 0; }
  void close();

 private:
  int number_ = -1;
};

}  // namespace warpmark
