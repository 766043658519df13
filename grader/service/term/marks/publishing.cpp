#include "service/term/marks/publishing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/gradebook/locks.hpp"
#include "course/grading/grade.hpp"
#include "marking/report/student_view.hpp"
#include "marking/result/stored.hpp"
#include "service/http/message.hpp"
#include "service/term/limits.hpp"
#include "service/term/marks/summaries.hpp"
#include "support/text.hpp"

namespace warpmark::term {
namespace {

constexpr size_t kPublishedInOneTransaction = 25;
constexpr int64_t kMostRegradesOfAQuestion = 3;
constexpr int kSecondsToWaitForExports = 60;

constexpr const char* kStudentsWithMarks =
    "FROM members LEFT JOIN standings USING (assignment, hand_in) "
    "LEFT JOIN published INDEXED BY published_scores USING (assignment, student) WHERE assignment "
    "= ?";

std::string account_of(const result::Student& student) {
  std::vector<std::string> lines;
  for (const result::Override& decision : student.overrides) {
    if (decision.part.empty())
      lines.push_back(
          fmt::format("A marker set the total to {:g}: {}", decision.credits, decision.why));
  }
  if (!student.lateness.empty()) lines.push_back(student.lateness);
  if (student.penalty > 0)
    lines.push_back(fmt::format("You earned {} credits, less a penalty of {}.",
                                Credits::of(*student.raw_score).text(),
                                Credits::of(student.penalty).text()));
  return join(lines, "\n");
}

int64_t publish_unit(Term& term, const Assignment& assignment, const std::string& unit) {
  Database& database = term.database();
  settle(term, assignment.name, unit);
  const Database::Values key{assignment.scope, unit};
  if (database.number(
          "SELECT score IS NOT NULL FROM standings WHERE assignment = ? AND hand_in = ?", key) == 0)
    return 0;
  const Marked marked(term, assignment, unit);
  const result::Student& student = marked.standing.student;
  if (!student.score) return 0;
  const int64_t attempt =
      database.number("SELECT attempt FROM standings WHERE assignment = ? AND hand_in = ?", key);
  const std::string view = result::to_stored(report::for_student(marked.standing.result));
  for (const intake::Person& member : marked.entry().members) {
    database.run("REPLACE INTO published VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 {assignment.scope, member.id, attempt,
                  publishing_stamp(marked.course, marked.entry(), marked.standing),
                  Credits::of(*student.score).millionths,
                  Credits::of(marked.course.run().heading.max_score).millionths, student.pseudonym,
                  account_of(student), Blob{summary_of(marked.standing)}, Blob{view}});
  }
  return static_cast<int64_t>(marked.entry().members.size());
}

}  // namespace

std::optional<Published> published_for(Store& store, const Assignment& assignment,
                                       const std::string& student) {
  std::optional<Published> found;
  store.database().run(
      "SELECT attempt, score, most, pseudonym, account, result FROM published WHERE assignment = ? "
      "AND student = ?",
      {assignment.scope, student}, [&](const Row& row) {
        found = {
            row.number(0), Credits{row.number(1)},          Credits{row.number(2)}, row.text(3),
            row.text(4),   result::from_stored(row.text(5))};
      });
  return found;
}

Pending pending_of(Store& store, const Assignment& assignment) {
  Pending pending;
  store.database().run(
      fmt::format("SELECT sum(standings.score IS NOT NULL AND published.stamp IS NULL), "
                  "sum(standings.score IS NOT NULL AND published.stamp != standings.stamp), "
                  "sum(published.stamp = standings.stamp), "
                  "sum(status IS NOT NULL AND standings.score IS NULL), sum(status IS NULL) {}",
                  kStudentsWithMarks),
      {assignment.scope}, [&](const Row& row) {
        pending = {row.number(0), row.number(1), row.number(2), row.number(3), row.number(4)};
      });
  return pending;
}

int64_t publish(Term& term, const Assignment& assignment, const std::string& who) {
  if (!assignment.spec)
    throw http::Refusal(
        409,
        "No student signs in to a folder of `grade`. Upload its exports to your platform instead.");
  gradebook::Gradebook book = term.book(assignment);
  // The flag comes first, so that no hand-in slips in unflagged once anyone can see a key.
  book.transaction([&] {
    if (published_at(term, assignment) == 0) book.set("published", std::to_string(now()));
    book.set("last_published", std::to_string(now()));
    book.set("published_by", who);
  });
  catch_up(term);
  const std::vector<std::string> units =
      term.database().texts(fmt::format("SELECT DISTINCT hand_in {} AND standings.score IS NOT "
                                        "NULL AND published.stamp IS NOT standings.stamp",
                                        kStudentsWithMarks),
                            {assignment.scope});
  int64_t students = 0;
  for (size_t first = 0; first < units.size(); first += kPublishedInOneTransaction) {
    book.transaction([&] {
      for (size_t i = first; i < std::min(first + kPublishedInOneTransaction, units.size()); ++i)
        students += publish_unit(term, assignment, units[i]);
    });
  }
  term.set("has_news_for_platforms", "true");
  return students;
}

void ask_for_regrade(Term& term, const Assignment& assignment, const Person& student,
                     const std::string& question, const std::string& request) {
  const std::optional<Published> seen = published_for(term, assignment, student.id);
  const Unit* unit = assignment.unit_of(student.id);
  if (!seen || !unit)
    throw http::Refusal(404, "You have no published mark here yet. Ask when you have one.");
  bool is_known = question == "penalty";
  for (const result::Part& part : seen->result.parts) {
    is_known |=
        question == part.id || std::ranges::any_of(part.items, [&](const result::Item& item) {
          return question == part.id + "/" + item.id;
        });
  }
  if (!is_known)
    throw http::Refusal(400, "Your mark has no such question. Choose one from the list.");
  if (trim(request).empty()) throw http::Refusal(400, "Say what you think was marked wrongly.");
  if (request.size() > kMostTextBytes)
    throw http::Refusal(
        413,
        fmt::format("A request may have {} characters. Go back, and shorten it.", kMostTextBytes));
  gradebook::Gradebook book = term.book(assignment);
  book.transaction([&] {
    int64_t earlier = 0;
    for (const gradebook::Regrade& asked : book.regrades_of(unit->id)) {
      if (asked.question != question) continue;
      if (asked.answer.empty())
        throw http::Refusal(409,
                            "You have asked about this question already. Wait for the answer.");
      if (++earlier >= kMostRegradesOfAQuestion)
        throw http::Refusal(409,
                            "This question has been regraded three times. Talk to the instructor.");
    }
    book.add(unit->id, {question, student.id, printable(trim(request))});
  });
}

fs::path write_exports(Term& term, const Assignment& assignment) {
  catch_up(term);
  const Descriptor lock = gradebook::lock_folder(term.folder(), kSecondsToWaitForExports);
  gradebook::Gradebook book = term.book(assignment);
  if (assignment.spec) {
    fs::create_directories(term.place("exports") / assignment.scope);
    const auto course = term.course();
    std::vector<result::Person> missing;
    for (const std::string& id : term.database().texts(
             fmt::format("SELECT student {} AND status IS NULL", kStudentsWithMarks),
             {assignment.scope})) {
      if (const Person* person = course->person(id)) missing.push_back({id, person->name});
    }
    book.transaction([&] {
      book.set_missing(missing);
      book.set("starter", grading::starter_of(assignment.spec->keyless));
      book.set_roster(course->has_canvas_ids ? *course->roster : gradebook::KeptFile());
    });
  }
  grading::publish(book);
  return book.folder();
}

}  // namespace warpmark::term
