#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "marking/spec/assignment.hpp"
#include "marking/spec/keys.hpp"

/// solutions.yaml lists changes to the reference solution, each with its expected findings.
namespace warpmark::authoring {

inline constexpr const char* kSolutionsFile = "solutions.yaml";

using Codes = std::set<std::string>;
/// Maps relative paths to contents.
using Files = std::map<fs::path, std::string>;

struct Solution {
  std::string name;
  std::vector<std::string> parts;
  Codes finds;
  Codes reviews;
  Files files;
  std::string place;
};

const spec::Shape& solutions_shape();
/// Returns no solutions if the assignment has no such file. Throws UsageError.
std::vector<Solution> load_solutions(const spec::Assignment& assignment);

Files read_folder(const fs::path& folder);
void write_folder(const fs::path& folder, const Files& files);

}  // namespace warpmark::authoring
