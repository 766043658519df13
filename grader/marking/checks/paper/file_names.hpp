#pragma once

#include "marking/spec/assignment.hpp"

/// The owner functions return null if a file's name points to no part, or says "answers".
namespace warpmark::checks {

/// Looks for the name of a part's table in the file's name, and then in its folder's.
const spec::Part* table_owner(const fs::path& file, const spec::Assignment& assignment);
/// Tries table_owner, and then names such as "part5".
const spec::Part* data_owner(const fs::path& file, const spec::Assignment& assignment);
/// Tries data_owner, and then the `also_called` words of each part's plot, in the parts' order.
const spec::Part* plot_owner(const fs::path& file, const spec::Assignment& assignment);
/// A name can mention a part and still belong to another, as "part5_part6.png" does.
bool mentions(const fs::path& file, const spec::Part& part, const spec::Assignment& assignment);

}  // namespace warpmark::checks
