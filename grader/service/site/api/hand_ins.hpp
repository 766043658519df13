#pragma once

#include "service/site/visit.hpp"
#include "service/term/work/attempts.hpp"

namespace warpmark::site {

/// Returns the attempt if the caller is staff or it is their unit's, and sets the visit's
/// assignment.
term::Attempt visible_attempt(Visit& visit, int64_t id);

/// Returns "queued", "running" or "done".
std::string state_of(const Visit& visit, const term::Attempt& attempt);
std::optional<result::Result> self_check_of(const Visit& visit, const term::Attempt& attempt);

/// Says what handing in now would cost. It is empty if that is nothing.
std::string cost_of_lateness(const Visit& visit, const Assignment& assignment,
                             const term::Unit& unit);

}  // namespace warpmark::site
