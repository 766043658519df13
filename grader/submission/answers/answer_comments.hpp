#pragma once

#include "submission/answers/answers.hpp"

namespace warpmark::submission {

/// The comments beside a key or indented below it, by its path.
using Comments = std::multimap<std::string, Answer>;
Comments read_comments(std::string_view bytes, const Form& form);

}  // namespace warpmark::submission
