#include <fmt/format.h>

#include "service/site/handlers.hpp"
#include "service/site/marking/turns.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

Credits credits_typed(const std::string& text, Credits most) {
  const std::optional<Credits> credits = Credits::parse(text);
  if (!credits || *credits > most)
    throw Refusal(400, fmt::format("'{}' cannot be given here. Write a number from 0 to {}.", text,
                                   most.text()));
  return *credits;
}

grading::Decision decision_in(const Visit& visit, const std::string& unit) {
  grading::Decision decision{
      unit, visit.field("question"), visit.field("credits"), visit.field("comment"),
      "",   visit.field("version")};
  if (visit.form["do"] == "withdraw")
    return {unit, decision.question, "withdraw", "Taken back.", "", decision.version};
  if (decision.credits == "accept") {
    if (decision.why.empty()) decision.why = "The right files were marked.";
    return decision;
  }
  const Credits most = Credits::parse(visit.field("most")).value_or(Credits());
  term::Recipe recipe{.comment = decision.why};
  for (const std::string& id : visit.form.all("rubric")) recipe.rubrics.push_back(number_in(id));
  if (decision.credits.empty() && recipe.rubrics.empty())
    throw Refusal(400, "Give credits, or choose a comment of the rubric.");
  recipe.start =
      credits_typed(decision.credits.empty() ? visit.field("attainable") : decision.credits, most);
  const bool is_penalty = decision.question == "penalty";
  if (recipe.rubrics.empty() && recipe.comment.empty()) {
    if (recipe.start != (is_penalty ? Credits() : credits_typed(visit.field("attainable"), most)))
      throw Refusal(400, "Tell the student why: write a comment, or choose one.");
    recipe.comment = is_penalty ? "It counts in full." : "Accepted.";
  }
  term::follow_recipe(visit.term, *visit.assignment, recipe, most, decision);
  return decision;
}

void keep_the_mark(const Visit& visit, const std::string& unit) {
  if (visit.field("comment").empty())
    throw Refusal(400, "Write the answer that the student is to read.");
  gradebook::Gradebook book = visit.term.book(*visit.assignment);
  book.transaction([&] {
    const auto is_open = [&](const gradebook::Regrade& asked) {
      return asked.question == visit.field("question") && asked.answer.empty();
    };
    if (std::ranges::none_of(book.regrades_of(unit), is_open))
      throw Refusal(409, "Another marker has answered this request, so yours was not saved.");
    book.answer_regrade(unit, visit.field("question"), printable(visit.field("comment")),
                        visit.person->id);
    term::settle(visit.term, visit.assignment->name, unit);
  });
}

}  // namespace

Response save_marking(Visit& visit) {
  const std::string question = visit.field("question");
  const std::string unit = unit_behind(visit, visit.field("work"));
  const std::string action = visit.form["do"];
  std::string message = "Saved.";
  if (action == "keep") {
    keep_the_mark(visit, unit);
  } else {
    const int64_t replaces = number_in(visit.field("replaces"));
    grading::Decision decision;
    // The rubric is read in the same transaction, so that a change to it cannot slip between.
    visit.database().transaction([&] {
      decision = decision_in(visit, unit);
      term::decide(visit.term, *visit.assignment, decision,
                   replaces == 0 ? std::nullopt : std::optional(replaces), visit.person->id);
    });
    if (action == "group")
      message =
          fmt::format("Saved for {}.",
                      counted(1 + term::decide_alike(visit.term, *visit.assignment, decision,
                                                     visit.field("likeness"), visit.person->id),
                              "hand-in"));
  }
  if (action == "withdraw")
    return visit.go_to(marking_address(visit, question, visit.field("work")),
                       "The decision is taken back.");
  if (visit.field("cursor").empty())
    return visit.go_to(visit.staff_path("/work/" + visit.field("work")), message);
  return visit.go_to(next_address(visit, question, visit.field("cursor")), message);
}

Response change_rubric(Visit& visit) {
  const std::string question = visit.field("question");
  const std::string back = marking_address(visit, question, visit.field("work"));
  const int64_t id = number_in(visit.field("id"));
  if (visit.form["do"] == "remove") {
    term::remove_rubric(visit.term, *visit.assignment, question, id);
    return visit.go_to(back);
  }
  const std::string typed = visit.field("credits");
  const bool adds = typed.starts_with('+');
  const std::optional<Credits> credits =
      Credits::parse(typed.substr(typed.starts_with('+') || typed.starts_with('-') ? 1 : 0));
  if (!credits)
    throw Refusal(400,
                  "Write the credits that the comment takes off, such as 0.5. With a plus sign it "
                  "adds them.");
  const size_t moved = term::save_rubric(
      visit.term, *visit.assignment, question,
      {id, visit.field("text"), adds ? Credits() - *credits : *credits}, visit.person->id);
  return visit.go_to(back, id == 0 ? ""
                                   : fmt::format("The comment is changed, and {} with it.",
                                                 counted(moved, "decision")));
}

}  // namespace warpmark::site
