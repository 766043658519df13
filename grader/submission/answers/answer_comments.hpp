#pragma once

#include "submission/answers/answers.hpp"

namespace warpmark::submission {

/// Maps a key's dotted path to the comments beside it or indented below it.
using Comments = std::multimap<std::string, Answer>;
Comments read_comments(std::string_view bytes, const Form& form);

}  // namespace warpmark::submission
