#pragma once

#include "course/intake/class_list.hpp"

/// These are the keys of HandIn::fields. Gradebooks store them, so their text must not change.
namespace warpmark::intake {

/// The value is the folder's name in Moodle's download, by which Moodle assigns feedback.
inline constexpr const char* kMoodleFolder = "moodle_folder";
/// The key is present if the platform flags late work and has not flagged this hand-in.
inline constexpr const char* kPunctual = "punctual";
/// The value lists the times of earlier versions, which a roster or a policy may still give. Each
/// line has the format of `submitted_local`, or is in seconds since 1970.
inline constexpr const char* kOutdatedTimes = "outdated_times";
/// The key is present if the roster's time belongs to a later version of the work.
inline constexpr const char* kHasNewerVersion = "has_newer_version";
/// The value is the number of free late days that move this hand-in's deadline.
inline constexpr const char* kLateDays = "late_days";
/// The key is present if the work came after the marks were published.
inline constexpr const char* kAfterPublishing = "after_publishing";
/// The key is present in a served course, whose policy names students by their exact ids. The value
/// is the student's id, of which the hand-in's is an escaped form, or else the team's.
inline constexpr const char* kCourseId = "course_id";

// The remaining fields come from the roster. Lists have one value per line. Times have the format
// of plain_time(), or are in quotes if they are unclear.

/// The value lists the members' ids, logins and e-mail addresses.
inline constexpr const char* kHandles = "handles";
inline constexpr const char* kTeam = "team";
/// The value is the status of work that was uploaded but not submitted.
inline constexpr const char* kDraft = "draft";
/// The value is the heading of a column of times that may or may not be submission times.
inline constexpr const char* kUnknownTimeColumn = "unknown_time_column";
inline constexpr const char* kExtensions = "extensions";
/// The values list the members' due dates, and the class's commonest ones.
inline constexpr const char* kDueDates = "due_dates";
inline constexpr const char* kUsualDueDates = "usual_due_dates";
/// This value stands in those two lists for a student without a due date.
inline constexpr const char* kNoDueDate = "none";

inline std::string field_of(const HandIn& hand_in, const char* name) {
  return hand_in.fields.contains(name) ? hand_in.fields.at(name) : "";
}

}  // namespace warpmark::intake
