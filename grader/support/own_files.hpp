#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark {

/// Writes into a folder that a user works in too. It replaces or removes only what warpmark wrote
/// and nobody has changed since, which a hidden ledger in the folder tells. Anything else that is
/// in the way is kept under another name. Names are relative to the folder.
///
/// A reader finds the old content or the new, even after a kill. Failures throw CannotRun.
class OwnFiles {
 public:
  static constexpr const char* kLedger = ".warpmark-written";
  /// `Closed` shuts out users outside the owner's group.
  enum Access { Usual, Closed };

  explicit OwnFiles(fs::path folder, Access access = Usual);

  void write(const fs::path& name, std::string_view content);
  /// Copies only the bytes, and not the permissions.
  void copy_in(const fs::path& name, const fs::path& source);
  /// Takes a file or a whole folder from the same file system.
  void move_in(const fs::path& name, const fs::path& source);
  /// Also takes away the folders that this leaves empty.
  void remove(const fs::path& name);
  /// Counts what lies there now as warpmark's own.
  void adopt(const fs::path& name);
  /// Leaves the mode of a folder that exists as it is.
  void make_folder(const fs::path& name);

  std::vector<fs::path> names() const;
  /// Says for each file that was kept under another name where it is now.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void put(const fs::path& name, const std::function<void(std::ostream&)>& fill);
  bool is_own(const fs::path& name, const std::string& digest) const;
  void record(const fs::path& name, const std::string& digest);
  void shorten_ledger();
  void set_mode(const fs::path& path) const;

  fs::path folder_;
  Access access_;
  /// A name has two digests, since a kill may come between the ledger's entry and the file.
  std::map<fs::path, std::vector<std::string>> digests_;
  std::vector<std::string> notes_;
};

/// Renames "a.csv" to the first free "a.kept-N.csv", and returns a sentence that says so.
std::string keep_aside(const fs::path& path);
bool is_kept_aside(const fs::path& path);

/// Takes away the rights of users outside the owner's group, where the file system has rights.
void close_to_others(const fs::path& path);

}  // namespace warpmark
