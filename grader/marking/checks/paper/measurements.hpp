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

/// The words of the `source` column that `sweep` writes.
inline constexpr const char* kSimulated = "simulated";
inline constexpr const char* kMeasured = "measured";
inline constexpr const char* kExtrapolated = "extrapolated";

/// The gravest thing that a reading of data took for granted. No credit is lost on a guess.
struct Guess {
  /// Each puts in doubt all that those before it do.
  enum Reach {
    None,
    Values,  // their unit, or the order of their columns
    Range,   // what x counts
    Points,  // that there are no more
    Choice,  // which rows or columns count, which even sound data does not confirm
  };
  Reach reach = None;
  /// A clause such as "'kernel' was taken to be in GB/s".
  std::string what;

  void add(Reach other, std::string words) {
    if (other > reach) *this = {other, std::move(words)};
  }
};

/// A submission's data file, read into the columns that the spec names.
struct Measurements {
  enum State { Read, Missing, Empty, Unclear };
  State state = Missing;
  std::string file;
  /// For Unclear: why, as a sentence.
  std::string problem;
  /// Unclear too: several files with different data.
  FileDoubt doubt;
  /// By column name. Repeated x values are merged into their median.
  std::map<std::string, models::Series> series;
  std::map<double, int> line_of_x;
  std::set<double> extrapolated;
  bool simulated = false;
  std::vector<int> skipped_lines;
  /// The least x, counting rows that lack a value: the shortest runs are often too short to time.
  double least_x = HUGE_VAL;
  /// How surely it is this table: its headings hold the spec's names, or x bears one outright.
  /// Where x hardly varies, the headings do not count.
  enum Match { ByPosition, ByWords, ByName };
  Match match = ByPosition;
  Guess guess;
};

Measurements read_measurements(const spec::Table& table, const std::string& file,
                               const submission::Csv& csv);
Measurements read_measurements(const spec::Table& table, const std::string& file,
                               std::string_view bytes);

/// The data over the machine's limits.
result::Chart chart_of(const spec::Assignment& assignment, const spec::Table& table,
                       const Measurements& data);

}  // namespace warpmark::checks
