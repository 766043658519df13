#pragma once

#include <functional>
#include <string>

namespace warpmark {

using StepListener = std::function<void(const std::string&)>;

}  // namespace warpmark
