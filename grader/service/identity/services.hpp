#pragma once

#include "service/identity/members.hpp"

/// These are LTI's Names and Roles, and Assignment and Grade Services.
namespace warpmark::identity {

struct RosterNews : Enrolment {
  size_t members = 0;
  /// These students are tied to accounts that the platform's course no longer has.
  std::vector<std::string> gone;
};

/// Enrols the platform's members, and drops nobody. Throws CannotRun.
RosterNews load_members(term::Term& term, const term::Platform& platform, Newcomers newcomers);

/// Sends each published mark that a platform has not got yet, and keeps each failure for a later
/// try. Only decided marks are ever published, so nothing is erased there.
void send_marks(term::Term& term, const std::stop_token& stop);
/// These two cut the wait of failed marks short, and queue even those that were taken.
void send_again_now(term::Store& store);
void send_all_again(term::Store& store, const term::Platform& platform);

}  // namespace warpmark::identity
