#include "marking/checks/paper/measurements.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "marking/checks/paper/guesses.hpp"
#include "marking/checks/paper/headings.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

/// Returns the position of each column, x first. In a table with exactly the wanted number of
/// columns, those with unrecognised names are taken in the spec's order.
std::optional<std::vector<size_t>> find_columns(const std::vector<spec::Column>& columns,
                                                const std::vector<Heading>& headings,
                                                size_t width) {
  constexpr size_t kUnknown = SIZE_MAX;
  std::vector<size_t> positions;
  positions.reserve(columns.size());
  for (const spec::Column& column : columns)
    positions.push_back(find_column(column, headings, positions).value_or(kUnknown));
  for (size_t free = 0; free < width && width == columns.size(); ++free) {
    const auto open = std::ranges::find(positions, kUnknown);
    if (open == positions.end() || std::ranges::count(positions, free) > 0) continue;
    const bool has_unit = free < headings.size() && headings[free].unit;
    if (!has_unit ||
        headings[free].unit->dimension == columns[open - positions.begin()].unit.dimension)
      *open = free;
  }
  return std::ranges::count(positions, kUnknown) == 0 ? std::optional(positions) : std::nullopt;
}

/// A column of values that is headed by its unit alone counts as named.
Measurements::Match match_of(const std::vector<spec::Column>& columns,
                             const std::vector<Heading>& headings,
                             const std::vector<size_t>& positions) {
  for (size_t i = 0; i < columns.size(); ++i) {
    const Heading& heading = headings[positions[i]];
    if (!find_column(columns[i], {heading}, {}) && !heading.unit) return Measurements::ByPosition;
  }
  const std::string& x = headings[positions[0]].name;
  return x == lower(columns[0].name) || std::ranges::count(columns[0].also_called, x) > 0
             ? Measurements::ByName
             : Measurements::ByWords;
}

std::optional<double> read_cell(const std::string& cell, const submission::Notation& notation,
                                const spec::Column& column, const Heading& heading) {
  const auto value =
      submission::read_value(cell, notation, column.unit.dimension == models::kNumber);
  if (!value || (!value->unit && !value->unit_text.empty())) return std::nullopt;
  const models::Unit unit = value->unit.value_or(heading.unit.value_or(column.unit));
  if (unit.dimension != column.unit.dimension) return std::nullopt;
  // "64.000" beside "1024.000" is a count with decimals.
  const bool fraction_is_meant =
      notation.decimal_point && contains(cell, ".") && column.unit.dimension == models::kNumber;
  return (fraction_is_meant ? value->readings.back() : value->readings.front()) * unit.scale;
}

void add_medians(const std::map<double, std::vector<double>>& values_at, models::Series& series) {
  for (const auto& [x, values] : values_at) series.points.push_back({x, models::median(values)});
}

/// Repeated runs roughly agree, so rows that mostly disagree belong to several series.
bool is_mixed(const std::map<double, std::vector<double>>& values_at) {
  const auto disagree = [](const auto& entry) {
    const auto [least, most] = std::ranges::minmax(entry.second);
    return most > 1.25 * least;
  };
  return 2 * std::ranges::count_if(values_at, disagree) > std::ssize(values_at);
}

}  // namespace

Measurements read_measurements(const spec::Table& table, const std::string& file,
                               const submission::Csv& csv) {
  Measurements data{Measurements::Empty, file};
  if (csv.rows.empty()) return data;
  std::vector<spec::Column> columns = table.columns;
  columns.insert(columns.begin(), table.x);
  std::vector<Heading> headings;
  std::ranges::transform(csv.header, std::back_inserter(headings), heading_of);
  const auto width = std::ranges::count_if(csv.rows[0].cells,
                                           [](const std::string& cell) { return !cell.empty(); });
  const auto positions = find_columns(columns, headings, width);
  if (!positions) {
    data.state = Measurements::Unclear;
    data.problem = fmt::format("The columns cannot be told apart: {}.",
                               csv.header.empty() ? "there is no line of column names"
                                                  : "they are called " + join(csv.header, ", "));
    return data;
  }

  headings.resize(std::max(headings.size(), std::ranges::max(*positions) + 1));
  std::vector<std::map<double, std::vector<double>>> values(columns.size());
  for (const submission::Csv::Row& row : csv.rows) {
    std::vector<double> numbers;
    for (size_t i = 0; i < columns.size() && (*positions)[i] < row.cells.size(); ++i) {
      if (const auto number = read_cell(row.cells[(*positions)[i]], csv.notation, columns[i],
                                        headings[(*positions)[i]]))
        numbers.push_back(*number);
      if (i == 0 && !numbers.empty()) data.least_x = std::min(data.least_x, numbers[0]);
    }
    if (numbers.size() < columns.size()) {
      data.skipped_lines.push_back(row.line);
      continue;
    }
    for (size_t i = 1; i < columns.size(); ++i) values[i][numbers[0]].push_back(numbers[i]);
    data.line_of_x.emplace(numbers[0], row.line);
    const std::string words = lower(join(row.cells, " "));
    if (contains(words, kExtrapolated)) data.extrapolated.insert(numbers[0]);
    data.simulated |= contains(words, kSimulated);
  }
  if (data.line_of_x.empty()) return data;
  data.state = Measurements::Read;
  if (data.line_of_x.size() > 2) data.match = match_of(columns, headings, *positions);
  note_guesses(table, csv, headings, *positions, data);
  for (size_t i = 1; i < columns.size(); ++i) {
    if (is_mixed(values[i]))
      data.guess.add(Guess::Choice, "rows that differ widely were merged into their median");
    add_medians(values[i], data.series[columns[i].name] = {{}, columns[i].unit.dimension});
  }
  return data;
}

Measurements read_measurements(const spec::Table& table, const std::string& file,
                               std::string_view bytes) {
  return read_measurements(table, file, submission::read_csv(bytes));
}

result::Chart chart_of(const spec::Assignment& assignment, const spec::Table& table,
                       const Measurements& data) {
  const spec::NamedUnit& unit = table.columns.front().unit;
  result::Chart chart{
      table.title,
      fmt::format("{}, {}", data.file,
                  data.simulated ? "simulated on the virtual GPU" : "as handed in"),
      table.x.label,
      fmt::format("{} [{}]",
                  unit.dimension == models::kBandwidth ? "Bandwidth" : table.columns.front().label,
                  unit.name),
      table.logarithmic};
  for (const spec::Column& column : table.columns) {
    result::Chart::Curve& curve = chart.curves.emplace_back();
    curve.label = column.label;
    for (const auto& [x, y] : data.series.at(column.name).points)
      curve.points.push_back({x, y / unit.scale, data.extrapolated.contains(x)});
    if (!column.limit) continue;
    const double limit = column.limit->evaluate(assignment.bindings).value;
    curve.limit = limit / unit.scale;
    curve.limit_label = fmt::format("{}, {}", column.limit_label, unit.show(limit));
  }
  return chart;
}

}  // namespace warpmark::checks
