#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "marking/result/result.hpp"

/// Every export reads a marked class in this form. Ids and names are untrusted student text.
namespace warpmark::result {

struct Person {
  /// The id comes from the course platform, or else is the folder's name.
  std::string id;
  std::string name;
};

struct Override {
  /// An empty `part` means the whole assignment, and an empty `item` the whole part.
  std::string part;
  std::string item;
  double credits = 0;
  std::string who;
  /// The time is in ISO 8601, with an offset.
  std::string when;
  std::string why;
};

struct PartMark {
  Status status = Status::Passed;
  /// The score is empty while the part is `review` or `not-run`.
  std::optional<double> score;
};

struct Student : Person {
  std::string team;
  /// These fields come from the platform's download, under the names that intake gave them.
  std::map<std::string, std::string> platform;
  /// The stem is unique in the class and safe in a path or URL. It is the id where possible.
  std::string file_stem;
  /// The submission's files stay in this folder while the exports are written.
  std::string folder;

  Status status = Status::Passed;
  /// The order is that of ClassResult::parts.
  std::vector<PartMark> parts;
  /// The raw score includes overrides but no penalty. It is empty while anything is undecided.
  std::optional<double> raw_score;
  double penalty = 0;
  /// The final mark is rounded and capped. It is empty while undecided: never export that as 0.
  std::optional<double> score;
  /// The time is in ISO 8601 with an offset, or empty if unknown.
  std::string submitted;
  /// The student reads this text, such as "2 days late: 20 % off". It may be empty.
  std::string lateness;
  std::vector<Override> overrides;

  std::string submission_hash;
  /// The leaderboard shows this name. It is empty for a student who has no figure there.
  std::string pseudonym;
  /// The keys are the parts' ids.
  std::multimap<std::string, Figure> figures;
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

  /// The students are sorted by id.
  std::vector<Student> students;
  /// These people are on the roster but handed nothing in.
  std::vector<Person> missing;

  /// Reads the full result from the gradebook, with overrides applied, so take one student at a
  /// time. The result holds the secret seed, also in its commands.
  std::function<Result(const Student&)> result_of;
};

}  // namespace warpmark::result
