#pragma once

#include <string>
#include <vector>

#include "course/grading/course.hpp"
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
    /// Cases of one question that have the same likeness deserve the same decision. It is empty
    /// where only a look at the files can tell.
    std::string likeness;
    bool is_regrade = false;
  };
  gradebook::Target target;
  gradebook::Credits most;
  std::vector<Case> cases;
};

std::string version_of(const gradebook::Entry& entry);

/// Lists one submission's open decisions, each with one case.
std::vector<Question> open_questions(const gradebook::Entry& entry, const Standing& standing);

/// Lists the open decisions in the assignment's order. `only` selects one question or part.
std::vector<Question> review_queue(gradebook::Gradebook& book, const std::string& only = "");

/// Records all decisions, or throws UsageError and records none. Returns how many were new.
size_t decide(const Course& course, const std::vector<Decision>& decisions, const std::string& who);

}  // namespace warpmark::grading
