#pragma once

#include "service/term/store.hpp"

namespace warpmark::term {

/// Fills in the assignment's units, and stores who belongs to which. The course's teams are frozen
/// for an assignment once it is due or published, so that new teams never move old marks.
void form_units(Store& store, const Course& course, Assignment& assignment);

/// Returns the unit's hand-in without any work, for questions about its deadline.
gradebook::Entry blank_entry(const Course& course, const Unit& unit);

}  // namespace warpmark::term
