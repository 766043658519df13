#pragma once

#include "marking/result/class_result.hpp"

namespace warpmark::report {

/// A WrongValue groups the wrong answers that differ only by rounding.
struct WrongValue {
  std::string value;
  size_t students = 0;
  /// These are the expected value and the finding code that most of the group were shown.
  std::string expected;
  std::string code;
  /// This is set if so many students agree on the value that the key may be wrong.
  bool casts_doubt = false;
};

struct PassRate {
  std::string part;
  /// The item is empty in the rate of a whole part.
  std::string item;
  size_t passed = 0;
  size_t failed = 0;
  size_t undecided = 0;
  std::vector<WrongValue> wrong_values;
};

struct CommonFinding {
  std::string part;
  std::string code;
  size_t students = 0;
  std::string message;
};

struct ClassStatistics {
  /// The final marks are sorted in ascending order.
  std::vector<double> scores;
  /// Each part is followed by its questions.
  std::vector<PassRate> rates;
  /// The commonest finding comes first.
  std::vector<CommonFinding> findings;
  /// The map gives, by student id, the first finding that keeps the mark undecided.
  std::map<std::string, std::string> open_matters;
};

ClassStatistics statistics_of(const result::ClassResult& marks);

}  // namespace warpmark::report
