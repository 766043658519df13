#pragma once

#include "course/intake/class_list.hpp"

/// The names among HandIn::fields. Gradebooks store them.
namespace warpmark::intake {

/// What Moodle's download calls the submission's folder, which is how Moodle takes feedback back.
inline constexpr const char* kMoodleFolder = "moodle_folder";
/// The platform flags late work, and has not flagged this.
inline constexpr const char* kPunctual = "punctual";
/// The times of the student's earlier versions, one a line, which a roster or a policy may still
/// give. Each is as `submitted_local` has it, or in seconds since 1970.
inline constexpr const char* kOutdatedTimes = "outdated_times";
/// The roster's time is that of a later version than this.
inline constexpr const char* kHasNewerVersion = "has_newer_version";

// The rest come from the roster. Times are as plain_time() gives them, or in quotes where unclear.

/// The members' ids, logins and addresses, one a line.
inline constexpr const char* kHandles = "handles";
inline constexpr const char* kTeam = "team";
/// The status of work that was uploaded, but not submitted.
inline constexpr const char* kDraft = "draft";
/// The heading of a column of times that may or may not be those of submission.
inline constexpr const char* kUnknownTimeColumn = "unknown_time_column";
/// The ends of the members' extensions, one a line.
inline constexpr const char* kExtensions = "extensions";
/// The members' due dates, and the commonest ones of the class, one a line.
inline constexpr const char* kDueDates = "due_dates";
inline constexpr const char* kUsualDueDates = "usual_due_dates";
/// Among these, for a student who has none.
inline constexpr const char* kNoDueDate = "none";

/// A field that the hand-in lacks is empty.
inline std::string field_of(const HandIn& hand_in, const char* name) {
  return hand_in.fields.contains(name) ? hand_in.fields.at(name) : "";
}

}  // namespace warpmark::intake
