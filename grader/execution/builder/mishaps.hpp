#pragma once

#include <string>

#include "sandbox/sandbox.hpp"
#include "support/error.hpp"

/// What befalls a build or a run through no fault of the program.
namespace warpmark::builder {

/// "g++: fatal error: Killed signal terminated program cc1plus", if a tool of the failed command
/// was killed, crashed or got no memory; else empty. What a tool quotes of a source does not count.
std::string mishap_in(const ProcessOutcome& outcome);
/// Whether a tool, and no source that it quotes, says that a disk or a quota is full.
bool tells_of_full_disk(const std::string& errors);

[[noreturn]] void fail_for_want_of_room();
/// Throws CannotRun if the scratch disk takes no more files, so that a program's may be lost.
void expect_room();

/// Does work that copies files, and makes a CannotRun of a full disk.
template <class Work>
auto minding_room(Work work) {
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
