#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>

#include "submission/names.hpp"

namespace warpmark::submission {

struct Damaged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Entry {
  enum Kind { File, Folder, Link, Unreadable };
  Kind kind = File;
  /// The path is NFC and untrusted: a component may be "..", and an absolute path starts with "/".
  Names path;
  /// The size is what the entry claims, or 0 if it claims none.
  uint64_t size = 0;
  bool executable = false;
  /// The target of a symbolic or hard link is relative to the link's folder.
  std::string target;
  /// This path is empty for an entry of an archive.
  fs::path on_disk;
  /// Fills the buffer and returns the byte count, which is 0 at the end. Throws Damaged.
  std::function<size_t(std::span<char>)> read;
};

/// A visitor returns false to stop.
using EntryVisitor = std::function<bool(const Entry&)>;

/// Visits a folder or an archive in a stable order. Hidden folders on disk are not entered, and
/// only top-level links to folders are followed. Throws Damaged.
void visit_entries(const fs::path& source, const EntryVisitor& visit);
void visit_archive(const fs::path& name, std::string_view bytes, const EntryVisitor& visit);

}  // namespace warpmark::submission
