#pragma once

#include <string>
#include <vector>

#include "course/gradebook/gradebook.hpp"
#include "course/grading/decision.hpp"

namespace warpmark::grading {

struct Question {
  struct Case {
    std::string id;
    std::string name;
    std::string matter;
    std::string answer;
    std::string place;
    /// A case on a part or the total shows here the credits that are already certain.
    std::string so_far;
    /// The version tells this work from the student's other uploads.
    std::string version;
  };
  gradebook::Target target;
  gradebook::Credits most;
  std::vector<Case> cases;
};

/// Lists the open decisions in the assignment's order. `only` selects one question or part.
std::vector<Question> review_queue(gradebook::Gradebook& book, const std::string& only = "");

/// Records all decisions, or throws UsageError and records none. Returns how many were new.
size_t decide(gradebook::Gradebook& book, const std::vector<Decision>& decisions,
              const std::string& who);

}  // namespace warpmark::grading
