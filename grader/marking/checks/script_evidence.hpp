#pragma once

#include "marking/checks/registry.hpp"

namespace warpmark::checks {

inline constexpr int kScriptFormat = 1;

/// Fills in the JSON and the files that a script reads. docs/reference/scripts.md is their
/// contract.
void add_evidence(const Setup& setup, const Evidence& evidence, const std::vector<Trial>& trials,
                  Script& script);

}  // namespace warpmark::checks
