#include "marking/checks/paper/text_plots.hpp"

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace warpmark::checks {
namespace {

constexpr int kLeastDrawnLines = 4;
constexpr int kMostLettersOfALabel = 8;

bool speaks_of_a_picture(std::string_view words) {
  constexpr std::array kSigns{"![",   "<img",   ".png",  ".jp",   ".svg",
                              "plot", "figure", "chart", "graph", "diagram"};
  return std::ranges::any_of(kSigns, [&](const char* sign) { return contains(words, sign); });
}

/// Plot marks follow a number or an axis. A single mark between two numbers is a multiplication.
bool is_drawn_line(std::string_view line) {
  const size_t axis = std::min({line.find_first_of("0123456789|"), line.find("│"), line.find("┤")});
  if (axis == std::string_view::npos ||
      std::ranges::count_if(line, is_letter) > kMostLettersOfALabel)
    return false;
  const std::string_view field = line.substr(axis);
  constexpr std::array kMarks{"#", "*", "==", "█", "▇", "■", "●", "•", "╭", "╯"};
  return std::ranges::any_of(kMarks, [&](const std::string& mark) {
    const size_t at = field.find(mark);
    return at != std::string_view::npos &&
           (contains(field, mark + mark) || std::ranges::none_of(field.substr(at), is_digit));
  });
}

}  // namespace

bool may_hold_a_plot(const fs::path& file, const std::string& text) {
  // A link may stand on the line below its title.
  std::string above = lower(file.stem().string());
  // Links in a script do not count, since a plotting script often links to manuals.
  const bool is_script = is_one_of(lower(file.extension().string()), ".py|.r|.m|.jl|.sh");
  int drawn = 0;
  for (const std::string& line : split(lower(text), '\n')) {
    if (contains(line, "data:image/")) return true;
    if (!is_script && contains(line, "://") &&
        (speaks_of_a_picture(line) || speaks_of_a_picture(above)))
      return true;
    drawn += is_drawn_line(line) ? 1 : 0;
    if (!trim(line).empty() && !line.starts_with('[')) above = line;
  }
  return drawn >= kLeastDrawnLines;
}

}  // namespace warpmark::checks
