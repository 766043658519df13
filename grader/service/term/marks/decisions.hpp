#pragma once

#include "course/grading/review.hpp"
#include "service/term/marks/standings.hpp"

namespace warpmark::term {

/// A rubric's comment takes its credits off, or adds them if they are negative.
struct Rubric {
  int64_t id = 0;
  std::string text;
  Credits credits;
};

/// A Recipe gives `start` less the chosen rubrics' credits, but no less than 0 or more than the
/// most.
struct Recipe {
  Credits start;
  std::vector<int64_t> rubrics;
  std::string comment;

  /// A decision that was typed has a recipe without rubrics.
  static Recipe of(const gradebook::Override& decision);
};

std::vector<Rubric> rubrics_of(Store& store, const Assignment& assignment,
                               const std::string& question);
/// Adds a rubric if its id is 0. Otherwise changes it, and returns how many decisions moved with
/// it.
size_t save_rubric(Term& term, const Assignment& assignment, const std::string& question,
                   const Rubric& rubric, const std::string& who);
/// Throws http::Refusal if a decision in force uses it.
void remove_rubric(Store& store, const Assignment& assignment, const std::string& question,
                   int64_t id);

/// Fills in the decision's credits, reason and recipe.
void follow_recipe(Store& store, const Assignment& assignment, const Recipe& recipe, Credits most,
                   grading::Decision& decision);

/// Returns the last entry on a target, unless that withdrew a decision.
std::optional<gradebook::Override> decision_on(const Marked& marked,
                                               const gradebook::Target& target);

/// Records a decision on `decision.student`, a unit's id, and returns its serial. Throws a 409
/// unless `replaces` is the serial of the decision in force, or is empty where there is none.
int64_t decide(Term& term, const Assignment& assignment, const grading::Decision& decision,
               std::optional<int64_t> replaces, const std::string& who);

/// Gives the decision also to each unit that still has an open matter of this likeness. Returns
/// how many those were.
size_t decide_alike(Term& term, const Assignment& assignment, grading::Decision decision,
                    const std::string& likeness, const std::string& who);

}  // namespace warpmark::term
