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

/// At most `limit` bytes of the file; throws UsageError if it cannot be opened.
std::string read_file(const fs::path& path, size_t limit = size_t{64} << 20);
/// Makes the folders on the way; throws UsageError on failure.
void write_file(const fs::path& path, std::string_view content);
/// Regular files below `root`, relative to it and sorted. Links are neither listed nor followed.
std::vector<fs::path> regular_files(const fs::path& root);
bool is_within(const fs::path& path, const fs::path& folder);
/// On PATH, or among the tools that were installed privately to build warpmark.
std::optional<fs::path> find_program(std::string_view program);

/// Where warpmark's helper programs and bundled data lie.
fs::path helper_directory();
fs::path data_directory();
/// A file or folder among the user's settings; empty if they have no home.
fs::path user_setting(const fs::path& name);

/// A private folder that is removed, with its contents, at the end of the scope.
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

/// Owns a file descriptor.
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
