#pragma once

#include "intake/answers.hpp"

namespace warpmark::intake {

/// The comments beside a key or indented below it, by its path.
using Comments = std::multimap<std::string, Answer>;
Comments read_comments(std::string_view bytes, const Form& form);

}  // namespace warpmark::intake
