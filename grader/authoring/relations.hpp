#pragma once

#include <map>
#include <string>

#include "marking/spec/assignment.hpp"

namespace warpmark::authoring {

/// By question: how its right answer follows from earlier answers, as an expression that holds
/// nothing but those answers, so that it gives no value away.
std::map<std::string, std::string> relations_of(const spec::Assignment& assignment);

}  // namespace warpmark::authoring
