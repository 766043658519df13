#pragma once

#include "marking/checks/registry.hpp"

namespace warpmark::checks {

/// Throws UsageError unless the program has a case of this name.
const spec::Case& case_at(const Setup& setup, const spec::Node& name);

/// Returns the case's usual trial, or with `is_extra` its extra one; null if it was not run.
const Trial* trial_of(const std::vector<Trial>& trials, const std::string& case_name,
                      bool is_extra);

/// Returns "" if the run left no report of this name.
std::string report_of(const evidence::Run& run, const std::string& name);

/// Reports a run that failed under a tool. The tool may be at fault, so a marker decides unless the
/// usual runs fail too. `circumstance` begins the message.
Observation unfinished(const Trial& trial, const std::string& code,
                       const std::string& circumstance);

}  // namespace warpmark::checks
