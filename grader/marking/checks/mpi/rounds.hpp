#pragma once

#include "marking/checks/mpi/record.hpp"

namespace warpmark::checks::mpi {

/// Returns the longest chain of messages that each wait for the one before, one operation per
/// round. Successive messages between the same two ranks are one round, so an exchange counts once
/// however it is written. Messages from a rank to itself do not count.
std::vector<const Operation*> longest_chain(const Section& section);

/// Returns the rank at the other end of a send or a matched receive, or else kNone.
int partner_of(const Section& section, const Operation& operation);

}  // namespace warpmark::checks::mpi
