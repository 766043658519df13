#include "marking/checks/paper/guesses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

std::string column_title(const submission::Csv& csv, size_t position) {
  return position < csv.header.size() && !csv.header[position].empty()
             ? fmt::format("'{}'", submission::shown(csv.header[position]))
             : fmt::format("column {}", position + 1);
}

/// "threads per block" only restates the column's name, whereas "log10(size)" says more.
bool only_names(const Heading& heading, const spec::Column& column, const spec::Table& table) {
  std::vector<std::string> words = submission::plain_words(
      fmt::format("{} {} {} {} per of number num count vector array", column.name, column.label,
                  join(column.also_called, " "), fs::path(table.file).stem().string()));
  std::ranges::stable_sort(words, std::greater(), [](const auto& word) { return word.size(); });
  std::string rest = heading.name;
  for (const std::string& word : words) rest = replace_all(rest, word, "");
  return rest.empty() && !heading.name.empty();
}

std::set<double> values_in_column(const submission::Csv& csv, size_t position) {
  std::set<double> values;
  for (const submission::Csv::Row& row : csv.rows) {
    if (position >= row.cells.size() || std::ranges::none_of(row.cells[position], is_digit))
      continue;
    if (const auto value = submission::read_value(row.cells[position], csv.notation, false))
      values.insert(value->readings.front());
  }
  return values;
}

bool may_hold_a_point(const submission::Csv::Row& row, const submission::Csv& csv) {
  const auto is_not_finite = [](const std::string& cell) {
    return is_one_of(lower(cell), "inf|nan|-nan");
  };
  return row.cells != csv.header && std::ranges::any_of(join(row.cells, ""), is_digit) &&
         std::ranges::none_of(row.cells, is_not_finite);
}

void note_doubtful_rows(const submission::Csv& csv, Measurements& data) {
  const size_t width = (csv.header.empty() ? csv.rows.front().cells : csv.header).size();
  for (const submission::Csv::Row& row : csv.rows) {
    if (data.guess.reach == Guess::Choice) return;
    if (std::ranges::binary_search(data.skipped_lines, row.line)) {
      if (may_hold_a_point(row, csv))
        data.guess.add(Guess::Choice, fmt::format("line {} was left out as unreadable", row.line));
    } else if (row.cells.size() > width && !row.cells[width].empty()) {
      data.guess.add(Guess::Choice,
                     fmt::format("line {} was cut to the width of the first line", row.line));
    }
  }
}

void note_unused_columns(const spec::Table& table, const submission::Csv& csv,
                         const std::vector<Heading>& headings, const std::vector<size_t>& positions,
                         Measurements& data) {
  constexpr size_t kMostColumns = 64;
  const auto is_whole = [](double value) { return value == std::round(value); };
  for (size_t other = 0; other < std::min(csv.header.size(), kMostColumns); ++other) {
    if (csv.header[other].empty() || std::ranges::count(positions, other) > 0) continue;
    const std::set<double> values = values_in_column(csv, other);
    if (values.size() < 2 || 2 * values.size() <= data.line_of_x.size()) continue;
    for (size_t i = 0; i < positions.size(); ++i) {
      const spec::Column& column = i == 0 ? table.x : table.columns[i - 1];
      const Heading& used = headings[positions[i]];
      const bool could_be = i == 0 ? std::ranges::all_of(values, is_whole)
                                   : !used.unit || !only_names(used, column, table);
      if (is_other_quantity(headings[other], column) ||
          !(could_be || find_column(column, {headings[other]}, {})))
        continue;
      return data.guess.add(Guess::Choice, fmt::format("{} was taken for {}, and {} was left out",
                                                       column_title(csv, positions[i]), column.name,
                                                       column_title(csv, other)));
    }
  }
}

bool cells_have_units(const submission::Csv& csv, size_t position) {
  const std::vector<std::string>& cells = csv.rows.front().cells;
  if (position >= cells.size()) return false;
  const auto value = submission::read_value(cells[position], csv.notation, false);
  return value && value->unit;
}

}  // namespace

void note_guesses(const spec::Table& table, const submission::Csv& csv,
                  const std::vector<Heading>& headings, const std::vector<size_t>& positions,
                  Measurements& data) {
  note_unused_columns(table, csv, headings, positions, data);
  note_doubtful_rows(csv, data);
  if (!only_names(headings[positions[0]], table.x, table)) {
    data.guess.add(Guess::Range, fmt::format("{} was taken for {}", column_title(csv, positions[0]),
                                             table.x.name));
  }
  int unnamed = 0;
  for (size_t i = 1; i < positions.size(); ++i) {
    const spec::Column& column = table.columns[i - 1];
    const Heading& heading = headings[positions[i]];
    const bool lacks_unit = column.unit.dimension != models::kNumber && !heading.unit &&
                            !cells_have_units(csv, positions[i]);
    unnamed += find_column(column, {heading}, {}) ? 0 : 1;
    if (lacks_unit || unnamed > 1) {
      data.guess.add(Guess::Values,
                     fmt::format("{} was taken for {} in {}", column_title(csv, positions[i]),
                                 column.name, column.unit.name));
    }
  }
}

result::Finding resting_on(const Guess& guess, result::Finding finding) {
  finding.message += fmt::format(" That rests on a guess: {}.", guess.what);
  return finding;
}

void hold_answers_from_data(const spec::Part& part, const Guess& guess, result::Part& marks) {
  std::set<std::string> from_data;
  for (const spec::Question& question : part.questions) {
    for (const spec::Column& column : part.table->columns) {
      if (question.key.uses(column.name)) from_data.insert(question.id);
    }
  }
  const auto is_held = [&](const result::Finding& finding) {
    return !is_one_of(finding.code, "missing-answer|not-a-number|wrong-dimension") &&
           std::ranges::any_of(finding.items,
                               [&](const std::string& id) { return from_data.contains(id); });
  };
  for (const result::Finding& finding : marks.findings) {
    if (!is_held(finding)) continue;
    marks.reviews.push_back(resting_on(guess, finding));
    for (result::Item& item : marks.items) {
      if (std::ranges::count(finding.items, item.id) > 0) item.status = result::Status::Review;
    }
  }
  std::erase_if(marks.findings, is_held);
}

}  // namespace warpmark::checks
