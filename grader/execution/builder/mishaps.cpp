#include "execution/builder/mishaps.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::builder {
namespace {

/// Skips indented lines and those with a mark such as #error, which quote the student's text.
std::string tools_line_with(const std::string& errors,
                            std::initializer_list<std::string_view> signs) {
  const std::initializer_list<std::string_view> marks{
      "#error", "#warning", "#pragma", "static assert", "static_assert", "warning", "note: "};
  for (const std::string& line : split(errors, '\n')) {
    const auto shows = [&](std::string_view sign) { return contains(line, sign); };
    if (!line.starts_with(' ') && std::ranges::any_of(signs, shows) &&
        std::ranges::none_of(marks, shows))
      return printable(line, 200);
  }
  return "";
}

}  // namespace

std::string mishap_in(const ProcessOutcome& outcome) {
  if (outcome.ending == Ending::Signalled) return "it " + sandbox::describe(outcome, {});
  // A build that exceeds its limits is the submission's fault.
  if (outcome.ending != Ending::Exited || outcome.succeeded()) return "";
  return tools_line_with(
      outcome.errors,
      {"Killed signal terminated", "Terminated signal terminated", "terminated with signal 9",
       "terminated with signal 15", "died due to signal 9", "died due to signal 11",
       "died due to signal 15", "] Killed", "] Terminated", "] Error 137", "] Error 143",
       "unable to execute command", "internal compiler error", "memory exhausted",
       "out of memory allocating", "Cannot allocate memory", "Resource temporarily unavailable",
       "Input/output error", "Stale file handle"});
}

bool tells_of_full_disk(const std::string& errors) {
  return !tools_line_with(errors, {"No space left on device", "Disk quota exceeded"}).empty();
}

void fail_for_want_of_room() {
  throw CannotRun("the scratch folder's disk is full. Make room, or set TMPDIR to another disk.");
}

void expect_room() {
  // Only a write shows a full quota.
  constexpr size_t kTrialBytes = 1 << 16;
  const ScratchDirectory folder;
  with_disk_full_check([&] { write_file(folder.path() / "room", std::string(kTrialBytes, '.')); });
}

}  // namespace warpmark::builder
