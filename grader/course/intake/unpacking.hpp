#pragma once

#include <string>
#include <vector>

#include "course/intake/class_list.hpp"
#include "course/intake/file_tree.hpp"
#include "submission/formats/archive.hpp"
#include "submission/links.hpp"

namespace warpmark::intake {

struct UnpackingLimits {
  uint64_t bytes = uint64_t{256} << 20;
  size_t files = 5000;
  size_t archives = 100;
  int nesting = 3;
  /// These two limits count everything in nested archives, including skipped entries.
  uint64_t scanned_bytes = uint64_t{2} << 30;
  size_t scanned_entries = 200'000;
};

/// Collects one submission's files in memory. Problems with the files become doubts; only a fault
/// of this machine, such as a full disk, throws CannotRun.
class Unpacking {
 public:
  /// Set `renames_copies` if the platform adds suffixes to file names, as Canvas and ILIAS do.
  explicit Unpacking(bool renames_copies, const UnpackingLimits& limits = {})
      : renames_copies_(renames_copies), limits_(limits), left_(limits) {}

  void add(const submission::Names& path, const submission::Entry& entry);
  /// Unpacks nested archives, and writes the result to `hand_in.folder`.
  void finish(HandIn& hand_in);

 private:
  void add_from(const fs::path& origin, const fs::path& folder, const submission::Names& path,
                const submission::Entry& entry);
  void store(const fs::path& origin, const fs::path& wanted, const submission::Entry& entry);
  std::string read(const submission::Entry& entry);
  void follow_links(const fs::path& origin);
  void add_copy(const fs::path& origin, const fs::path& from, const fs::path& to);
  void unpack_nested();
  void unpack(const fs::path& archive);
  void drop_if_redundant(const fs::path& archive);
  void restore_names();
  void find_conflicts();
  void doubt(const std::string& text);
  void note(const std::string& text);

  bool renames_copies_;
  UnpackingLimits limits_;
  UnpackingLimits left_;
  FileTree files_;
  submission::Links links_;
  std::vector<std::string> doubts_;
  std::vector<std::string> notes_;
};

std::string wrapper_note(const fs::path& wrapper);

}  // namespace warpmark::intake
