#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>

#include "submission/names.hpp"

namespace warpmark::submission {

/// Bytes that cannot be read: cut short, corrupt, or behind a password.
struct Damaged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One thing in a folder or an archive.
struct Entry {
  enum Kind { File, Folder, Link, Unreadable };
  Kind kind = File;
  /// Composed UTF-8, and not to be trusted: a step may be "..", and the first is "/" if the path
  /// is absolute.
  Names path;
  /// As the entry claims; 0 if it does not say.
  uint64_t size = 0;
  bool executable = false;
  /// Where a link points, as seen from its folder. A hard link in an archive has one too.
  std::string target;
  /// Empty in an archive.
  fs::path on_disk;
  /// Fills the buffer with the next bytes, and returns how many; 0 at the end. Throws Damaged.
  std::function<size_t(std::span<char>)> read;
};

/// Returns whether to go on.
using EntryVisitor = std::function<bool(const Entry&)>;

/// Visits everything in a folder or an archive, in the same order on every call. Hidden folders on
/// disk are not entered, and only links to folders at the top are followed. Throws Damaged.
void visit_entries(const fs::path& source, const EntryVisitor& visit);
/// The same for an archive in memory, which has that file name.
void visit_archive(const fs::path& name, std::string_view bytes, const EntryVisitor& visit);

}  // namespace warpmark::submission
