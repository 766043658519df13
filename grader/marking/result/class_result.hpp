#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "marking/result/result.hpp"

/// A marked class, as every export sees it. Ids and names are the students' own text.
namespace warpmark::result {

struct Person {
  /// The platform's id, or the folder's name.
  std::string id;
  std::string name;
};

/// A marker's decision.
struct Override {
  /// Empty: the whole assignment.
  std::string part;
  /// Empty: the whole part.
  std::string item;
  double credits = 0;
  std::string who;
  /// ISO 8601 with an offset.
  std::string when;
  std::string why;
};

struct PartMark {
  Status status = Status::Passed;
  /// None while the part is `review` or `not-run`.
  std::optional<double> score;
};

struct Student : Person {
  std::string team;
  /// What the platform's download said about the student, as intake named it.
  std::map<std::string, std::string> platform;
  /// A name for the student's files, without extension: the id, if that is safe in a path and a
  /// URL. No two students share one.
  std::string file_stem;
  /// Where the submission's files lie while the exports are written.
  std::string folder;

  Status status = Status::Passed;
  /// In the order of ClassResult::parts.
  std::vector<PartMark> parts;
  /// Before the penalty, with overrides applied. None while anything is `review` or `not-run`.
  std::optional<double> raw_score;
  double penalty = 0;
  /// The mark, rounded, and never above the maximum. None while undecided: never export it as 0.
  std::optional<double> score;
  /// ISO 8601 with an offset; empty if it is not known.
  std::string submitted;
  /// For the student: "2 days late: 20 % off". Empty if there is nothing to say.
  std::string lateness;
  std::vector<Override> overrides;

  std::string submission_hash;
};

struct ClassResult {
  struct PartHeading {
    std::string id;
    std::string title;
    double max_score = 0;
  };
  std::string assignment;
  std::string title;
  std::vector<PartHeading> parts;
  double max_score = 0;
  bool quick = false;
  std::string spec_hash;

  /// Sorted by id.
  std::vector<Student> students;
  /// On the roster, with no submission.
  std::vector<Person> missing;

  /// The full result, with overrides applied. It is read from the gradebook at each call, so take
  /// one student at a time and do not keep it. It holds the secret seed, also in its commands.
  std::function<Result(const Student&)> result_of;
};

}  // namespace warpmark::result
