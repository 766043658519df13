#pragma once

#include "marking/checks/incidents.hpp"

namespace warpmark::checks {

/// What is worth knowing about a run but is no finding: failed calls, leaks, and the like.
std::vector<Incident> remarks_on(const evidence::Run& run);

}  // namespace warpmark::checks
