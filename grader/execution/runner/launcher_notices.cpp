#include "execution/runner/launcher_notices.hpp"

#include <algorithm>

namespace warpmark::runner {
namespace {

/// The launcher's event library sometimes warns when one rank ends before the others.
std::string without_event_warnings(std::string errors) {
  for (size_t at = 0; (at = errors.find("[warn] Epoll ", at)) != std::string::npos;)
    errors.erase(at, std::min(errors.find('\n', at), errors.size() - 1) + 1 - at);
  return errors;
}

}  // namespace

std::string without_launcher_notices(std::string_view errors) {
  constexpr size_t kNone = std::string_view::npos;
  const std::string rule = std::string(74, '-') + '\n';
  std::string kept;
  for (bool follows_notice = false;; follows_notice = true) {
    const size_t opening = errors.find(rule);
    const size_t closing = opening == kNone ? opening : errors.find(rule, opening + 1);
    const std::string_view before = closing == kNone ? errors : errors.substr(0, opening);
    // Stray bytes may follow a notice.
    if (!follows_notice || before.find('\n') != kNone) kept += before;
    if (closing == kNone) return without_event_warnings(std::move(kept));
    errors.remove_prefix(closing + rule.size());
    // Version 5 also writes the NUL that ends a notice, and the program's next words may follow it.
    if (errors.starts_with('\0')) errors.remove_prefix(1);
  }
}

}  // namespace warpmark::runner
