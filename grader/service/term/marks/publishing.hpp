#pragma once

#include "service/term/marks/standings.hpp"

/// Students see only copies of their marks, which publishing makes.
namespace warpmark::term {

struct Published {
  int64_t attempt = 0;
  Credits score;
  Credits most;
  std::string pseudonym;
  /// The account says, a sentence a line, how lateness and a marker's total bear on the score.
  std::string account;
  /// This is the student's view of the result.
  result::Result result;
};

std::optional<Published> published_for(Store& store, const Assignment& assignment,
                                       const std::string& student);

/// These counts are of students, as publishing now would find them.
struct Pending {
  int64_t fresh = 0;
  int64_t changed = 0;
  int64_t unchanged = 0;
  int64_t undecided = 0;
  int64_t missing = 0;
};
Pending pending_of(Store& store, const Assignment& assignment);

/// Shows each decided mark to its students, and queues it for the platforms. An undecided mark
/// leaves what was published before. Returns how many students get news.
int64_t publish(Term& term, const Assignment& assignment, const std::string& who);

/// Throws http::Refusal unless the student has a published mark with such a question.
void ask_for_regrade(Term& term, const Assignment& assignment, const Person& student,
                     const std::string& question, const std::string& request);

/// Writes today's exports of one assignment, and returns their folder.
fs::path write_exports(Term& term, const Assignment& assignment);

}  // namespace warpmark::term
