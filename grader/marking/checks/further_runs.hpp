#pragma once

#include "marking/checks/registry.hpp"

/// For the kinds that run a case once more, under a tool.
namespace warpmark::checks {

/// Fails unless the program has a case of this name.
const spec::Case& case_at(const Setup& setup, const spec::Node& name);

/// The case's usual trial, or with `is_extra` its further one; null if it was not run.
const Trial* trial_of(const std::vector<Trial>& trials, const std::string& case_name,
                      bool is_extra);

/// Empty if the run left none of this name.
std::string report_of(const evidence::Run& run, const std::string& name);

/// The tool may be what broke the run, so a marker decides, unless the usual runs fail too.
/// `circumstance` begins the sentence.
Observation unfinished(const Trial& trial, const std::string& code,
                       const std::string& circumstance);

}  // namespace warpmark::checks
