#pragma once

#include <map>
#include <string>
#include <vector>

#include "intake/class_list.hpp"
#include "intake/entries.hpp"

namespace warpmark::intake {

struct UnpackingLimits {
  uint64_t bytes = uint64_t{256} << 20;
  size_t files = 5000;
  /// Archives within archives.
  int nesting = 3;
  /// What nested archives may hold, counting all that is passed over.
  uint64_t scanned_bytes = uint64_t{2} << 30;
  size_t scanned_entries = 200'000;
};

/// Gathers one submission's files. Whatever is wrong with them becomes a doubt; only a fault of
/// this machine, such as a full disk, throws (CannotRun).
class Unpacking {
 public:
  /// `renames_copies`: the platform adds suffixes to names, as Canvas and ILIAS do.
  Unpacking(fs::path staging, bool renames_copies, const UnpackingLimits& limits = {});

  void add(const Names& path, const Entry& entry);
  /// Unpacks nested archives, and leaves the result at `hand_in.folder`. A folder that already
  /// holds the same is not touched, since workers may be reading it.
  void finish(HandIn& hand_in);

 private:
  struct File {
    /// The name that it had before a platform, or a clash, changed it.
    std::string original;
    /// The nested archive that it came from; empty for none.
    fs::path origin;
  };

  void add_from(const fs::path& origin, const fs::path& folder, const Names& path,
                const Entry& entry);
  void store(const fs::path& origin, const fs::path& wanted, const Entry& entry);
  Descriptor create(const fs::path& file, bool executable) const;
  void copy(const Entry& entry, const Descriptor& target);
  void remove(const fs::path& file);
  void unpack_nested();
  void unpack(const fs::path& archive);
  void drop_if_redundant(const fs::path& archive);
  void restore_names();
  void find_rivals();
  void doubt(const std::string& text);
  void note(const std::string& text);
  std::string digest(const fs::path& file) const;

  fs::path staging_;
  bool renames_copies_;
  UnpackingLimits limits_;
  UnpackingLimits left_;
  std::map<fs::path, File> files_;
  std::vector<std::string> doubts_;
  std::vector<std::string> notes_;
};

/// The folder that holds all of these files; empty if they share none.
fs::path wrapper_of(const std::vector<fs::path>& files);
std::string wrapper_note(const fs::path& wrapper);

}  // namespace warpmark::intake
