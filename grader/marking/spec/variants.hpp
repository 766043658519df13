#pragma once

#include <string>
#include <utility>
#include <vector>

#include "marking/spec/expression.hpp"

namespace warpmark::spec {

/// An empty id selects the defaults. Letter case and blanks around the id are ignored.
struct Student {
  std::string id;
  std::string secret;
};

/// A draw seeds one student's values, and reveals neither the secret nor another student's values.
struct Draw {
  Draw() = default;
  /// The conversion is implicit on purpose, so that a Student can be passed as a Draw.
  Draw(const Student& given);
  Draw(std::string id, std::string digest) : student(std::move(id)), seed(std::move(digest)) {}

  std::string student;
  std::string seed;
};

struct Variant {
  std::string name;
  std::string text;
};

/// Draws each variant and adds it to the bindings. A value depends only on the draw and the names
/// of the assignment and the variant, so adding a variant changes no other.
std::vector<Variant> draw_variants(const std::vector<Node>& entries, const std::string& assignment,
                                   const Draw& draw, Bindings& bindings);

/// Returns a short hash that ties an answers file to these values, or "" if there are no variants.
std::string tag_of(const std::vector<Variant>& variants, const Bindings& bindings);

}  // namespace warpmark::spec
