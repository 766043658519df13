#pragma once

#include <set>
#include <string>

#include "marking/spec/assignment.hpp"

/// The blank form is the answers file as it is handed out, so none of it is the student's work.
namespace warpmark::checks {

/// Generates a form for an assignment whose template has none. Returns "" if nothing is asked.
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
