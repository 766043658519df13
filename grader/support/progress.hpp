#pragma once

#include <functional>
#include <string>

namespace warpmark {

/// Long work calls this with the name of each step, for the user to see.
using StepListener = std::function<void(const std::string&)>;

}  // namespace warpmark
