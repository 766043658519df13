#pragma once

#include <string>
#include <vector>

#include "course/gradebook/gradebook.hpp"
#include "course/grading/decision.hpp"

/// What people have to decide, and their decisions.
namespace warpmark::grading {

struct Question {
  struct Case {
    std::string id;
    std::string name;
    /// Why it is here.
    std::string matter;
    /// What the student wrote, and where.
    std::string answer;
    std::string place;
    /// For a part: the credits that are certain.
    std::string so_far;
    /// It tells this work from the student's other versions.
    std::string version;
  };
  gradebook::Target target;
  gradebook::Credits most;
  std::vector<Case> cases;
};

/// All that keeps a student from a mark, in the order of the assignment. With `only`, that
/// question, or that part and its questions.
std::vector<Question> review_queue(gradebook::Gradebook& book, const std::string& only = "");

/// Records all of them, or throws UsageError and records none. Returns how many were news.
size_t decide(gradebook::Gradebook& book, const std::vector<Decision>& decisions,
              const std::string& who);

}  // namespace warpmark::grading
