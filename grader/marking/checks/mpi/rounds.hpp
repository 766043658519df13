#pragma once

#include "marking/checks/mpi/record.hpp"

namespace warpmark::checks::mpi {

/// The longest chain of messages in which a rank begins each only after the one before is done,
/// with one operation for each round. Successive messages between the same two ranks are one round,
/// so an exchange counts once however it is written. A message to the rank itself is none.
std::vector<const Operation*> longest_chain(const Section& section);

/// The rank at the other end of a send or of a matched receive; kNone for anything else.
int partner_of(const Section& section, const Operation& operation);

}  // namespace warpmark::checks::mpi
