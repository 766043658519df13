#pragma once

#include <string>

#include "course/intake/class_list.hpp"
#include "marking/spec/assignment.hpp"

namespace warpmark::grading {

struct ChosenVariant {
  /// The id, address or name that it is drawn from.
  std::string student;
  std::string tag;
};

/// The variant of the submission's id, unless the answers were plainly written for that of a
/// member's id, e-mail address or name: they say so, or they say nothing and are mostly right for
/// it.
ChosenVariant variant_of(const intake::HandIn& hand_in, const std::string& assignment,
                         const std::string& secret);

}  // namespace warpmark::grading
