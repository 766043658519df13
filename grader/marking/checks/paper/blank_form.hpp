#pragma once

#include <set>
#include <string>

#include "marking/spec/assignment.hpp"

/// The answers file as students get it, none of which is their work.
namespace warpmark::checks {

/// Writes one for an assignment whose template has none. It is empty if nothing is asked.
std::string blank_answers(const spec::Assignment& assignment);

class BlankForm {
 public:
  explicit BlankForm(const spec::Assignment& assignment);

  bool has_comment(std::string_view comment) const;
  /// A release has no assumptions, but its form still asks for them.
  bool has_field(const std::string& path) const { return fields_.contains(path); }
  std::string without_its_comments(const std::string& text) const;

 private:
  std::set<std::string> comments_;
  std::set<std::string> fields_;
};

}  // namespace warpmark::checks
