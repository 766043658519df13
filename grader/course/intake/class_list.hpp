#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

/// A whole class, from a platform's download to one folder a submission. All text is printable
/// UTF-8.
namespace warpmark::intake {

enum class Platform { Folders, Moodle, Canvas, Ilias, Gradescope };
/// "folders", "moodle", "canvas", "ilias" or "gradescope"
const char* name_of(Platform platform);

/// What is not known is empty.
struct Person {
  /// The platform's id, or else the roster's.
  std::string id;
  std::string name;
  std::string email;
};

/// The field that holds a time of submission which is given, but could not be understood.
inline constexpr const char* kUnreadTime = "unread_time";

/// What one student or team handed in.
struct HandIn {
  /// The platform's id, or the folder's name. Unique, and safe as the stem of a file name.
  std::string id;
  std::string name;
  /// Everyone who gets this mark, as far as the download and the roster tell.
  std::vector<Person> members;
  /// For open_folder(). It always exists, and is empty where nothing could be unpacked.
  fs::path folder;
  /// Seconds since 1970, UTC.
  std::optional<int64_t> submitted_at;
  /// The time where the platform gives it without a zone, as "2026-03-02 09:15"; else empty.
  std::string submitted_local;
  /// The platform calls it late, perhaps without a time.
  bool flagged_late = false;
  /// What the exports need, to be handed to them unchanged.
  std::map<std::string, std::string> fields;
  /// Why the folder may not hold what was handed in. With any, no mark short of full is final.
  std::vector<std::string> doubts;
  /// What was unpacked, renamed or left out. These cost nothing.
  std::vector<std::string> notes;
};

struct ClassList {
  Platform platform = Platform::Folders;
  /// Sorted by id.
  std::vector<HandIn> hand_ins;
  /// On the roster, with no submission.
  std::vector<Person> missing;
  /// For the instructor: files that belong to no one, submissions that are not on the roster.
  std::vector<std::string> remarks;
};

/// `download` is a folder or an archive, and is never written to. `workspace` is a folder outside
/// it, for this function alone; the same download gives the same paths and bytes in it on every
/// call. The roster is a CSV file: Moodle's grading worksheet, Canvas's gradebook export, or any
/// list of students. Throws UsageError for an unreadable download or roster, and never for one
/// submission.
ClassList open_class(const fs::path& download, const fs::path& workspace,
                     const std::optional<fs::path>& roster = std::nullopt);

/// Unpacks one submission in the same way, into a new folder below `workspace`.
HandIn open_hand_in(const fs::path& source, const fs::path& workspace);

}  // namespace warpmark::intake
