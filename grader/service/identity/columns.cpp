#include "service/identity/columns.hpp"

#include <algorithm>

#include "service/identity/members.hpp"

namespace warpmark::identity {
namespace {

std::string setting_of(const term::Platform& platform, const std::string& assignment) {
  return platform_setting(platform, "line item " + assignment);
}

}  // namespace

std::string column_of(term::Store& store, const term::Platform& platform,
                      const std::string& assignment) {
  return store.setting(setting_of(platform, assignment));
}

bool is_column_taken(term::Term& term, const term::Platform& platform, const std::string& column) {
  const auto course = term.course();
  return std::ranges::any_of(course->assignments, [&](const term::Assignment& assignment) {
    return column_of(term, platform, assignment.name) == column;
  });
}

void move_to_column(term::Store& store, const term::Platform& platform,
                    const std::string& assignment, const std::string& column) {
  if (column_of(store, platform, assignment) == column) return;
  store.database().transaction([&] {
    store.set(setting_of(platform, assignment), column);
    store.database().run(
        "UPDATE deliveries SET is_sent = 0, tries = 0, next_try = 0 WHERE platform = ? AND "
        "assignment = ?",
        {platform.name, assignment});
  });
}

void offer_column(term::Term& term, const term::Platform& platform, const std::string& assignment,
                  const std::string& column) {
  const auto course = term.course();
  // The link may have led to another assignment before, whose marks would now overwrite these.
  for (const term::Assignment& other : course->assignments) {
    if (other.name != assignment && column_of(term, platform, other.name) == column)
      move_to_column(term, platform, other.name, "");
  }
  if (column_of(term, platform, assignment).empty())
    move_to_column(term, platform, assignment, column);
}

}  // namespace warpmark::identity
