#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "marking/benchmark/reading.hpp"

/// A caption records only what the words beside a number say beyond doubt. Unknown words, and words
/// that may belong to another number, are ignored.
namespace warpmark::benchmark {

struct Caption {
  /// A share is the launches that a time covers. Average and OneIteration may mean a whole trial.
  enum Share { Unstated, Total, Average, OneLaunch, OneIteration };

  std::optional<Section> section;
  /// The place is the line, and the gap or column in it, that names the section.
  std::pair<size_t, size_t> place;
  /// A plain caption names the section and has no unknown word that might qualify it.
  bool is_plain = false;
  Share share = Unstated;
  /// The units of time that the words name are given in seconds.
  std::vector<double> time_units;
  bool names_a_rate = false;
};

struct CaptionedLine {
  size_t number = 0;
  /// The gaps are the text before each number, followed by the text after the last.
  std::vector<std::string_view> gaps;
  /// Each number has its column heading here, or an empty string.
  std::vector<std::string_view> columns;
  /// The title is the last line above that holds no number.
  std::string_view title;
  size_t title_number = 0;
};

std::vector<Caption> captions_of(const CaptionedLine& line);

}  // namespace warpmark::benchmark
