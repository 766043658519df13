#pragma once

#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "marking/checks/paper/file_doubt.hpp"
#include "marking/result/result.hpp"
#include "marking/spec/assignment.hpp"
#include "models/series.hpp"
#include "submission/formats/csv.hpp"
#include "submission/submission.hpp"

namespace warpmark::checks {

/// `warpmark sweep` writes these words in the `source` column.
inline constexpr const char* kSimulated = "simulated";
inline constexpr const char* kMeasured = "measured";
inline constexpr const char* kExtrapolated = "extrapolated";

/// A Guess is the most serious assumption made in reading the data. No credit is lost on a guess.
struct Guess {
  /// Each level also puts in doubt everything that the earlier levels do.
  enum Reach {
    None,
    Values,  // The unit or the order of the columns was assumed.
    Range,   // The meaning of x was assumed.
    Points,  // Another file has more points.
    Choice,  // Rows or columns were picked, which even plausible data cannot confirm.
  };
  Reach reach = None;
  std::string what;

  void add(Reach other, std::string words) {
    if (other > reach) *this = {other, std::move(words)};
  }
};

struct Measurements {
  enum State { Read, Missing, Empty, Unclear };
  State state = Missing;
  std::string file;
  /// The problem is a sentence that explains the state Unclear.
  std::string problem;
  /// The doubt is set, with the state Unclear, if several files hold different data.
  FileDoubt doubt;
  /// The series are keyed by column name. Rows with the same x are merged into their median.
  std::map<std::string, models::Series> series;
  std::map<double, int> line_of_x;
  std::set<double> extrapolated;
  bool simulated = false;
  std::vector<int> skipped_lines;
  /// The least x includes rows that lack a value, as the shortest runs are often too short to time.
  double least_x = HUGE_VAL;
  /// ByWords means that the headings contain the spec's names, and ByName that x also has one
  /// exactly. A table with fewer than three values of x is always ByPosition.
  enum Match { ByPosition, ByWords, ByName };
  Match match = ByPosition;
  Guess guess;
};

Measurements read_measurements(const spec::Table& table, const std::string& file,
                               const submission::Csv& csv);
Measurements read_measurements(const spec::Table& table, const std::string& file,
                               std::string_view bytes);

result::Chart chart_of(const spec::Assignment& assignment, const spec::Table& table,
                       const Measurements& data);

}  // namespace warpmark::checks
