#pragma once

#include "service/term/term.hpp"

/// An assignment's marks go to one column of a platform's gradebook, and a column gets the marks of
/// one assignment. A column is known by its line item's address.
namespace warpmark::identity {

/// Returns "" if the assignment has none.
std::string column_of(term::Store& store, const term::Platform& platform,
                      const std::string& assignment);
bool is_column_taken(term::Term& term, const term::Platform& platform, const std::string& column);

/// The new column gets all of the assignment's published marks. It may be "".
void move_to_column(term::Store& store, const term::Platform& platform,
                    const std::string& assignment, const std::string& column);
/// Takes note that a link to the assignment has this column. The first column holds, so that a copy
/// of the link draws no marks away.
void offer_column(term::Term& term, const term::Platform& platform, const std::string& assignment,
                  const std::string& column);

}  // namespace warpmark::identity
