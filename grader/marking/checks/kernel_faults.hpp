#pragma once

#include "marking/checks/incidents.hpp"

namespace warpmark::checks {

/// A kernel's fault with its code, its possible cause and its remedy.
Incident incident_of(const trace::Launch& launch, const trace::Fault& fault);

}  // namespace warpmark::checks
