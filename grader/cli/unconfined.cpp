#include "cli/unconfined.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "marking/spec/assignment.hpp"
#include "sandbox/confinement.hpp"

namespace warpmark::cli {
namespace {

/// `grade` sets or unsets this variable for its workers, whatever its own environment holds.
constexpr const char* kPermission = "WARPMARK_WORKER_UNCONFINED";

bool has_programs(const Arguments& arguments) {
  const spec::Assignment assignment = spec::load_assignment(arguments.assignment);
  return std::ranges::any_of(assignment.chosen_parts(arguments.parts),
                             [](const spec::Part* part) { return part->program.has_value(); });
}

}  // namespace

ExitStatus on_own_code(const std::function<ExitStatus()>& command) {
  sandbox::allow_unconfined();
  const ExitStatus status = command();
  if (sandbox::has_run_unconfined()) {
    std::cerr << "warpmark: note: nothing confined the program, so it could reach your files ("
              << sandbox::why_no_stronger() << "). See `warpmark doctor`.\n";
  }
  return status;
}

void prepare_to_grade(const Arguments& arguments, bool allows_unconfined, bool runs_here) {
  unsetenv(kPermission);
  if (allows_unconfined) {
    setenv(kPermission, "1", 1);
    sandbox::allow_unconfined();
  }
  if (!runs_here || !has_programs(arguments)) return;
  if (sandbox::level_for_job() == sandbox::Level::None)
    std::cerr << "warpmark: note: submissions run unconfined, and can read the key.\n";
}

void prepare_worker() {
  if (std::getenv(kPermission)) sandbox::allow_unconfined();
}

}  // namespace warpmark::cli
