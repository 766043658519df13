#pragma once

#include "marking/result/class_result.hpp"

namespace warpmark::report {

/// Wrong answers that are one value, but for their rounding.
struct WrongValue {
  std::string value;
  size_t students = 0;
  /// What most of these students were told is right, and the finding that most of them got.
  std::string expected;
  std::string code;
  /// So many agree on it that the key may be what is wrong.
  bool casts_doubt = false;
};

/// Of a question, or of a part as a whole.
struct PassRate {
  std::string part;
  /// Empty for the whole part.
  std::string item;
  size_t passed = 0;
  size_t failed = 0;
  /// These count neither way.
  size_t undecided = 0;
  /// The commonest first.
  std::vector<WrongValue> wrong_values;
};

struct CommonFinding {
  std::string part;
  std::string code;
  size_t students = 0;
  /// Its commonest wording.
  std::string message;
};

struct ClassStatistics {
  /// The final marks, in rising order.
  std::vector<double> scores;
  /// Each part, followed by its questions.
  std::vector<PassRate> rates;
  /// The commonest first.
  std::vector<CommonFinding> findings;
  /// By student id: the first thing that keeps the mark open.
  std::map<std::string, std::string> open_matters;
};

ClassStatistics statistics_of(const result::ClassResult& marks);

}  // namespace warpmark::report
