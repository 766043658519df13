#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "marking/benchmark/reading.hpp"

/// What the words beside a printed number say beyond doubt. Whatever is in unknown words, or may
/// belong to another number, says nothing.
namespace warpmark::benchmark {

struct Caption {
  /// Of the launches. An average, an iteration or a call may also be one of several whole trials.
  enum Share { Unstated, Total, Average, OneLaunch, OneTurn };

  std::optional<Section> section;
  /// The line, and the gap or column in it, where the section is named.
  std::pair<size_t, size_t> place;
  /// The section is named, and no unknown word may qualify it.
  bool is_plain = false;
  Share share = Unstated;
  /// In seconds: the units of time that the words name.
  std::vector<double> time_units;
  bool names_a_rate = false;
};

/// A line of output that holds numbers.
struct CaptionedLine {
  size_t number = 0;
  /// The text before each number, and last the text after all of them.
  std::vector<std::string_view> gaps;
  /// For each number its column's heading, or nothing.
  std::vector<std::string_view> columns;
  /// The last line above that holds no number.
  std::string_view title;
  size_t title_number = 0;
};

/// One for each number.
std::vector<Caption> captions_of(const CaptionedLine& line);

}  // namespace warpmark::benchmark
