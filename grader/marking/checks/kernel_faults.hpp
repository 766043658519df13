#pragma once

#include "marking/checks/incidents.hpp"

namespace warpmark::checks {

Incident incident_of(const trace::Launch& launch, const trace::Fault& fault);

}  // namespace warpmark::checks
