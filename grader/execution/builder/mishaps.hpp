#pragma once

#include <string>

#include "sandbox/sandbox.hpp"
#include "support/error.hpp"

/// A mishap is a failure of the machine during a build or a run, and no fault of the program.
namespace warpmark::builder {

/// Returns the message if a tool was killed, crashed or ran out of memory, and "" otherwise.
std::string mishap_in(const ProcessOutcome& outcome);
bool tells_of_full_disk(const std::string& errors);

[[noreturn]] void fail_for_want_of_room();
void expect_room();

/// Runs the work, and turns an exception about a full disk into CannotRun.
template <class Work>
auto with_disk_full_check(Work work) {
  try {
    return work();
  } catch (const CannotRun&) {
    throw;
  } catch (const std::runtime_error& problem) {
    if (tells_of_full_disk(problem.what())) fail_for_want_of_room();
    throw;
  }
}

}  // namespace warpmark::builder
