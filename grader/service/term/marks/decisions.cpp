#include "service/term/marks/decisions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "service/http/message.hpp"
#include "support/text.hpp"

namespace warpmark::term {
namespace {

using gradebook::Override;

constexpr size_t kDecisionsInOneTransaction = 25;

/// Returns the last decision on each version of a unit's work, oldest first. An earlier version may
/// count again, and its decision with it.
std::vector<Override> last_on_each_version(gradebook::Gradebook& book, const std::string& unit,
                                           const std::string& question) {
  std::vector<Override> last;
  for (const Override& made : book.overrides_of(unit)) {
    if (made.target.name() != question) continue;
    std::erase_if(last, [&](const Override& earlier) {
      return earlier.submission_hash == made.submission_hash;
    });
    last.push_back(made);
  }
  return last;
}

bool uses(const Override& made, int64_t rubric) {
  return made.credits && std::ranges::count(Recipe::of(made).rubrics, rubric) > 0;
}

std::vector<std::string> units_that_used(Store& store, const Assignment& assignment,
                                         int64_t rubric) {
  return store.database().texts(
      "SELECT DISTINCT hand_in FROM overrides WHERE assignment = ? AND "
      "? IN (SELECT value FROM json_each(nullif(recipe, ''), '$.rubrics'))",
      {assignment.scope, rubric});
}

/// Makes a unit's decisions follow a changed rubric, and returns how many moved.
size_t follow_rubric(Store& store, const Assignment& assignment, const std::string& unit,
                     const std::string& question, int64_t rubric, const std::string& who) {
  gradebook::Gradebook book = store.book(assignment);
  const std::vector<Override> last = last_on_each_version(book, unit, question);
  size_t moved = 0;
  bool has_newest_moved = false;
  for (Override made : last) {
    if (!uses(made, rubric)) continue;
    grading::Decision next{.question = question};
    follow_recipe(store, assignment, Recipe::of(made), made.out_of, next);
    if (next.credits == made.credits->text() && next.why == made.why) continue;
    has_newest_moved = made.serial == last.back().serial;
    made.credits = Credits::parse(next.credits);
    made.why = printable(next.why);
    made.who = who;
    made.when = gradebook::now_text();
    book.add(made);
    ++moved;
  }
  // An older version's new entry would otherwise take the place of the newest decision.
  if (moved > 0 && !has_newest_moved) book.add(last.back());
  return moved;
}

std::string told(const Override& made) {
  return fmt::format("{} gave {} of {} credits ({})", made.who, made.credits->text(),
                     made.out_of.text(), made.why);
}

}  // namespace

Recipe Recipe::of(const Override& decision) {
  if (decision.recipe.empty()) return {decision.credits.value_or(Credits()), {}, decision.why};
  const auto stored = nlohmann::json::parse(decision.recipe);
  return {Credits{stored.at("start")}, stored.at("rubrics"), stored.at("comment")};
}

std::vector<Rubric> rubrics_of(Store& store, const Assignment& assignment,
                               const std::string& question) {
  std::vector<Rubric> all;
  store.database().run(
      "SELECT id, text, credits FROM rubrics WHERE assignment = ? AND question = ? ORDER BY id",
      {assignment.scope, question}, [&](const Row& row) {
        all.push_back({row.number(0), row.text(1), Credits{row.number(2)}});
      });
  return all;
}

void follow_recipe(Store& store, const Assignment& assignment, const Recipe& recipe, Credits most,
                   grading::Decision& decision) {
  Credits credits = recipe.start;
  std::vector<std::string> sentences;
  for (const Rubric& rubric : rubrics_of(store, assignment, decision.question)) {
    if (std::ranges::count(recipe.rubrics, rubric.id) == 0) continue;
    credits = credits - rubric.credits;
    sentences.push_back(rubric.text +
                        (contains(".!?", rubric.text.substr(rubric.text.size() - 1)) ? "" : "."));
  }
  if (sentences.size() != recipe.rubrics.size())
    throw http::Refusal(409,
                        "A comment that you chose has been removed from the rubric. Choose again.");
  if (!recipe.comment.empty()) sentences.push_back(recipe.comment);
  decision.credits = std::clamp(credits, Credits(), most).text();
  decision.why = join(sentences, " ");
  if (recipe.rubrics.empty()) return;
  decision.recipe = nlohmann::json{{"start", recipe.start.millionths},
                                   {"rubrics", recipe.rubrics},
                                   {"comment", printable(recipe.comment)}}
                        .dump();
}

size_t save_rubric(Term& term, const Assignment& assignment, const std::string& question,
                   const Rubric& rubric, const std::string& who) {
  Database& database = term.database();
  const std::string text = printable(trim(rubric.text), 500);
  if (text.empty())
    throw http::Refusal(400, "A rubric's comment needs a text. Write what the student is to read.");
  if (rubric.id == 0) {
    database.run("INSERT INTO rubrics VALUES (NULL, ?, ?, ?, ?)",
                 {assignment.scope, question, text, rubric.credits.millionths});
    return 0;
  }
  size_t moved = 0;
  database.transaction([&] {
    const std::vector<Rubric> known = rubrics_of(term, assignment, question);
    if (std::ranges::count(known, rubric.id, &Rubric::id) == 0)
      throw http::Refusal(404, "This comment is no longer in the rubric.");
    database.run("UPDATE rubrics SET text = ?, credits = ? WHERE id = ?",
                 {text, rubric.credits.millionths, rubric.id});
    for (const std::string& unit : units_that_used(term, assignment, rubric.id))
      moved += follow_rubric(term, assignment, unit, question, rubric.id, who);
  });
  return moved;
}

void remove_rubric(Store& store, const Assignment& assignment, const std::string& question,
                   int64_t id) {
  store.database().transaction([&] {
    gradebook::Gradebook book = store.book(assignment);
    size_t users = 0;
    for (const std::string& unit : units_that_used(store, assignment, id))
      users += std::ranges::count_if(last_on_each_version(book, unit, question),
                                     [&](const Override& made) { return uses(made, id); });
    if (users > 0)
      throw http::Refusal(409, fmt::format("{} this comment. Change its text or credits instead.",
                                           counted(users, "decision uses", "decisions use")));
    store.database().run("DELETE FROM rubrics WHERE assignment = ? AND question = ? AND id = ?",
                         {assignment.scope, question, id});
  });
}

std::optional<Override> decision_on(const Marked& marked, const gradebook::Target& target) {
  const std::vector<Override> all = marked.course.overrides_of(marked.entry());
  const auto found = std::ranges::find(all, target, &Override::target);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

int64_t decide(Term& term, const Assignment& assignment, const grading::Decision& decision,
               std::optional<int64_t> replaces, const std::string& who) {
  int64_t serial = 0;
  term.database().transaction([&] {
    settle(term, assignment.name, decision.student);
    Marked marked(term, assignment, decision.student);
    if (!decision.version.empty() && decision.version != grading::version_of(marked.entry()))
      throw http::Refusal(
          409, "The student has handed in again, so nothing was saved. Look at the new work.");
    if (marked.book.digest_of(marked.course.run(), marked.entry()).empty() && assignment.spec)
      throw http::Refusal(409,
                          "This work is still waiting to be marked. Decide when that is done.");
    const gradebook::Target target =
        gradebook::target_named(decision.question, marked.course.raw_result_of(marked.entry()));
    const std::optional<Override> earlier = decision_on(marked, target);
    const bool is_outdated = earlier && std::ranges::count(marked.standing.reopened,
                                                           earlier->serial, &Override::serial) > 0;
    if (replaces != (earlier ? std::optional(earlier->serial) : std::nullopt) &&
        !(is_outdated && !replaces)) {
      throw http::Refusal(409, earlier ? fmt::format("Nothing was saved, since {} in decision {}. "
                                                     "Look at that, and name it as the one "
                                                     "that yours replaces.",
                                                     told(*earlier), earlier->serial)
                                       : "Nothing was saved, since no decision is in force that "
                                         "yours could replace. Decide afresh.");
    }
    const bool is_new = grading::decide(marked.course, {decision}, who) > 0;
    if (!is_new) marked.book.answer_regrade(decision.student, target.name(), earlier->why, who);
    serial = is_new ? marked.book.overrides_of(decision.student).back().serial : earlier->serial;
    settle(term, assignment.name, decision.student);
  });
  return serial;
}

size_t decide_alike(Term& term, const Assignment& assignment, grading::Decision decision,
                    const std::string& likeness, const std::string& who) {
  const Database::Values group{assignment.scope, decision.question, likeness};
  const std::vector<std::string> units = term.database().texts(
      "SELECT hand_in FROM matters WHERE assignment = ? AND question = ? AND likeness = ?", group);
  decision.version.clear();
  size_t count = 0;
  for (size_t first = 0; first < units.size(); first += kDecisionsInOneTransaction) {
    term.database().transaction([&] {
      for (size_t i = first; i < std::min(first + kDecisionsInOneTransaction, units.size()); ++i) {
        settle(term, assignment.name, decision.student = units[i]);
        if (term.database().text("SELECT likeness FROM matters WHERE assignment = ? AND question = "
                                 "? AND hand_in = ?",
                                 {assignment.scope, decision.question, units[i]}) != likeness)
          continue;
        decide(term, assignment, decision, std::nullopt, who);
        ++count;
      }
    });
  }
  return count;
}

}  // namespace warpmark::term
