#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

/// Intake turns a download into one folder per submission. All text it returns is printable UTF-8.
namespace warpmark::intake {

enum class Platform { Folders, Moodle, Canvas, Ilias, Gradescope };
const char* name_of(Platform platform);

/// Unknown details are empty.
struct Person {
  /// The id is the platform's, or else the roster's.
  std::string id;
  std::string name;
  std::string email;
};

/// This key of HandIn::fields holds a time of submission that could not be parsed.
inline constexpr const char* kUnreadTime = "unread_time";

struct HandIn {
  /// The id is the platform's id or the folder's name. It is unique, and safe in a file name.
  std::string id;
  std::string name;
  std::vector<Person> members;
  /// The folder always exists, and is empty if nothing could be unpacked.
  fs::path folder;
  /// The time is in seconds since 1970, UTC.
  std::optional<int64_t> submitted_at;
  /// A time without a zone is kept here instead, as "2026-03-02 09:15".
  std::string submitted_local;
  /// A platform may flag work as late without giving a time.
  bool flagged_late = false;
  /// The fields must reach the exports unchanged. hand_in_fields.hpp lists their keys.
  std::map<std::string, std::string> fields;
  /// Doubts say why the folder may hold the wrong files. With any, only full marks are final.
  std::vector<std::string> doubts;
  /// Notes say what was unpacked, renamed or left out, and do not affect the mark.
  std::vector<std::string> notes;
};

struct ClassList {
  Platform platform = Platform::Folders;
  /// The hand-ins are sorted by id.
  std::vector<HandIn> hand_ins;
  std::vector<Person> missing;
  std::vector<std::string> remarks;
};

/// Reads a folder or an archive without changing it. `workspace` lies outside it and is for this
/// function alone; the same download always yields the same files there. Throws UsageError for an
/// unreadable download or roster, but never because of a single submission.
ClassList open_class(const fs::path& download, const fs::path& workspace,
                     const std::optional<fs::path>& roster = std::nullopt);

HandIn open_hand_in(const fs::path& source, const fs::path& workspace);

}  // namespace warpmark::intake
