#include "marking/checks/paper/headings.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::checks {

Heading heading_of(std::string text) {
  std::erase_if(text, [](char c) { return c == ')' || c == ']'; });
  Heading heading;
  for (size_t at = 0; at < text.size() && !heading.unit; ++at) {
    if (at > 0 && !contains(" _-([/", text.substr(at - 1, 1))) continue;
    const auto unit = models::parse_unit(replace_all(lower(text.substr(at)), "b_s", "b/s"));
    if (!unit || unit->dimension == models::kNumber) continue;
    heading.unit = unit;
    text.resize(at);
  }
  heading.name = lower(text);
  std::erase_if(heading.name, [](char c) { return !is_letter(c) && !is_digit(c); });
  return heading;
}

bool is_other_quantity(const Heading& heading, const spec::Column& column) {
  return heading.unit ? heading.unit->dimension != column.unit.dimension
                      : contains(heading.name, "time");
}

std::optional<size_t> find_column(const spec::Column& column, const std::vector<Heading>& headings,
                                  const std::vector<size_t>& taken) {
  std::vector<std::string> names = column.also_called;
  names.insert(names.begin(), lower(column.name));
  // Another table may stand to the left of x, with a column of the same name.
  const size_t start = !taken.empty() && taken[0] < headings.size() ? taken[0] : 0;
  for (const bool whole : {true, false}) {
    for (const std::string& name : names) {
      for (size_t step = 0; step < headings.size(); ++step) {
        const size_t i = (start + step) % headings.size();
        const Heading& heading = headings[i];
        const bool fits =
            whole ? heading.name == name : name.size() > 1 && contains(heading.name, name);
        if (fits && !is_other_quantity(heading, column) && std::ranges::count(taken, i) == 0)
          return i;
      }
    }
  }
  return std::nullopt;
}

}  // namespace warpmark::checks
