#pragma once

#include <map>
#include <string>

#include "marking/spec/assignment.hpp"

namespace warpmark::authoring {

/// Expresses answers, by question id, through earlier answers alone, which gives no value away.
std::map<std::string, std::string> relations_of(const spec::Assignment& assignment);

}  // namespace warpmark::authoring
