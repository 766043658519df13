#pragma once

#include "execution/plan/plan.hpp"
#include "marking/spec/node.hpp"

namespace warpmark::spec {

/// Returns the words of a script's `run`, which is a list or one line.
std::vector<std::string> command_of_script(const Node& check);
/// Returns the files that the script's `run` and `files` name, or none for another kind of check.
std::vector<plan::CaseFile> files_of_script(const Node& check, const fs::path& spec_folder);

}  // namespace warpmark::spec
