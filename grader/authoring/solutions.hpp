#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "marking/spec/assignment.hpp"
#include "marking/spec/keys.hpp"

/// solutions.yaml: changes to the reference solution, each with the findings that it has to get.
namespace warpmark::authoring {

inline constexpr const char* kSolutionsFile = "solutions.yaml";

using Codes = std::set<std::string>;
/// Contents, by relative path.
using Files = std::map<fs::path, std::string>;

struct Solution {
  std::string name;
  std::vector<std::string> parts;
  Codes finds;
  Codes reviews;
  Files files;
  /// "file:line"
  std::string place;
};

const spec::Shape& solutions_shape();
/// None if the assignment has no such file. Throws UsageError.
std::vector<Solution> load_solutions(const spec::Assignment& assignment);

Files read_folder(const fs::path& folder);
void write_folder(const fs::path& folder, const Files& files);

}  // namespace warpmark::authoring
