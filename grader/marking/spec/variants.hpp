#pragma once

#include <string>
#include <utility>
#include <vector>

#include "marking/spec/expression.hpp"

/// Constants that differ from student to student.
namespace warpmark::spec {

/// Without an id, the defaults hold. Letter case and blanks around the id do not count.
struct Student {
  std::string id;
  std::string secret;
};

/// What one student's values are drawn from. It gives neither the secret nor another's values away.
struct Draw {
  Draw() = default;
  /// Not explicit: a student stands for their draw.
  Draw(const Student& given);
  Draw(std::string id, std::string digest) : student(std::move(id)), seed(std::move(digest)) {}

  std::string student;
  /// Empty for the defaults.
  std::string seed;
};

struct Variant {
  std::string name;
  /// The value in force, as an expression.
  std::string text;
};

/// Draws the entries of an assignment's `variants`, and adds them to the bindings. Each depends on
/// the draw, the assignment's name and its own, so that adding one changes no other.
std::vector<Variant> draw_variants(const std::vector<Node>& entries, const std::string& assignment,
                                   const Draw& draw, Bindings& bindings);

/// A short hash of the values, by which an answers file says what it was written for. Empty if
/// there are no variants.
std::string tag_of(const std::vector<Variant>& variants, const Bindings& bindings);

}  // namespace warpmark::spec
