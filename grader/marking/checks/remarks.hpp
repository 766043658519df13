#pragma once

#include "marking/checks/incidents.hpp"

namespace warpmark::checks {

/// Returns what is worth mentioning but is not a finding, such as failed calls and leaks.
std::vector<Incident> remarks_on(const evidence::Run& run);

}  // namespace warpmark::checks
