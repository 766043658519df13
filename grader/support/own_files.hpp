#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark {

/// Writes atomically into a folder that a user also edits. A hidden ledger of digests tells which
/// files are still as warpmark wrote them; any other file in the way is renamed, never replaced.
/// Names are relative to the folder. Failures throw CannotRun.
class OwnFiles {
 public:
  static constexpr const char* kLedger = ".warpmark-written";
  /// `Closed` denies access to users outside the owner's group.
  enum Access { Usual, Closed };

  explicit OwnFiles(fs::path folder, Access access = Usual);

  void write(const fs::path& name, std::string_view content);
  void copy_in(const fs::path& name, const fs::path& source);
  /// `source` may be a file or a folder, and must be on the same file system.
  void move_in(const fs::path& name, const fs::path& source);
  void remove(const fs::path& name);
  /// Records the existing file as written by warpmark.
  void adopt(const fs::path& name);
  void make_folder(const fs::path& name);

  std::vector<fs::path> names() const;
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void put(const fs::path& name, const std::function<void(std::ostream&)>& fill);
  bool is_own(const fs::path& name, const std::string& digest) const;
  void record(const fs::path& name, const std::string& digest);
  void shorten_ledger();
  void set_mode(const fs::path& path) const;

  fs::path folder_;
  Access access_;
  /// A name keeps its previous digest too, since a kill may fall between ledger entry and rename.
  std::map<fs::path, std::vector<std::string>> digests_;
  std::vector<std::string> notes_;
};

/// Renames "a.csv" to the first free "a.kept-N.csv" and returns a message for the user.
std::string keep_aside(const fs::path& path);
bool is_kept_aside(const fs::path& path);

void close_to_others(const fs::path& path);

}  // namespace warpmark
