#pragma once

#include "marking/spec/assignment.hpp"

/// The part to which a file's name gives it. Null where the name tells nothing, or says "answers".
namespace warpmark::checks {

/// By the name of the part's table, in the file's name or else in its folder's.
const spec::Part* table_owner(const fs::path& file, const spec::Assignment& assignment);
/// The same, or else by "part5" and its like.
const spec::Part* data_owner(const fs::path& file, const spec::Assignment& assignment);
/// The same, or else by the first word of a plot's `also_called` that fits, in the parts' order.
const spec::Part* plot_owner(const fs::path& file, const spec::Assignment& assignment);
/// Whether the name speaks of this part, though it may belong to another: "part5_part6.png".
bool mentions(const fs::path& file, const spec::Part& part, const spec::Assignment& assignment);

}  // namespace warpmark::checks
