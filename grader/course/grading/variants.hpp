#pragma once

#include <string>

#include "course/intake/class_list.hpp"
#include "marking/spec/assignment.hpp"

namespace warpmark::grading {

struct ChosenVariant {
  /// The variant is drawn from this id, e-mail address or name.
  std::string student;
  std::string tag;
};

/// Returns the variant of the submission's id, unless the answers belong to the variant of a
/// member's id, address or name: they state its tag, or state none and are mostly right for it.
ChosenVariant variant_of(const intake::HandIn& hand_in, const std::string& assignment,
                         const std::string& secret);

}  // namespace warpmark::grading
