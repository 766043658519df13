#pragma once

#include "marking/checks/check.hpp"

namespace warpmark::pipeline {

/// Runs an instructor's script in a sandbox, and returns what it prints. The message of CannotRun
/// completes "The script ...".
std::string run_script(const checks::Script& script, const spec::Assignment& assignment);

}  // namespace warpmark::pipeline
