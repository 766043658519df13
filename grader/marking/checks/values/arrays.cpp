#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "marking/checks/values/difference.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

constexpr size_t kMostMapRows = 16;
constexpr size_t kMostMapColumns = 48;

size_t rounded_up_share(size_t count, size_t parts) {
  return std::max<size_t>((count + parts - 1) / parts, 1);
}

std::string observed_text(const Reported& values, size_t index) {
  if (values.is_unwritten(index)) return "never written";
  return std::isnan(values[index]) ? "NaN" : values.text(index);
}

std::string index_text(const Reported& values, size_t index) {
  if (values.size() == 1) return "";
  if (values.shape.empty()) return fmt::format("[{}] ", index);
  std::string text = " ";
  for (auto length = values.shape.rbegin(); length != values.shape.rend(); index /= *length++)
    text.insert(0, fmt::format("[{}]", index % *length));
  return text;
}

/// The types differ where a harness reports whatever the student's function returns.
double share_used_at(size_t index, const Reported& own, const Reported& wanted,
                     const Tolerance& tolerance) {
  if (!wanted.is_whole() || tolerance.covers_whole_numbers) {
    const double observed = own[index];
    const double expected = wanted[index];
    if (std::isnan(observed) && std::isnan(expected)) return 0;
    return tolerance.share_used(observed, expected, wanted.width());
  }
  const bool is_equal =
      own.has_type_of(wanted) ? own.bits(index) == wanted.bits(index) : own[index] == wanted[index];
  return is_equal ? 0 : INFINITY;
}

}  // namespace

MissMap::MissMap(size_t rows, size_t columns)
    : rows_(rows),
      columns_(columns),
      rows_a_sign_(rounded_up_share(rows, kMostMapRows)),
      columns_a_sign_(rounded_up_share(columns, kMostMapColumns)),
      signs_(rounded_up_share(rows, rows_a_sign_),
             std::string(rounded_up_share(columns, columns_a_sign_), '.')) {}

void MissMap::add(size_t row, size_t column) {
  signs_.at(row / rows_a_sign_).at(column / columns_a_sign_) = 'X';
}

std::vector<std::string> MissMap::lines() const {
  if (rows_ < 2 || columns_ < 2) return {};
  std::vector<std::string> lines{fmt::format(
      "{} rows × {} columns; X is wrong{}", rows_, columns_,
      rows_a_sign_ * columns_a_sign_ == 1
          ? ""
          : fmt::format(", and each sign stands for {} × {}", rows_a_sign_, columns_a_sign_))};
  lines.insert(lines.end(), signs_.begin(), signs_.end());
  return lines;
}

std::optional<Difference> compare_arrays(const std::string& name, const Reported& own,
                                         const Reported& wanted, const Tolerance& tolerance,
                                         double& used) {
  if (!own.shape.empty() && own.shape != wanted.shape) {
    return Difference{fmt::format("'{}' has the wrong shape", name),
                      fmt::format("({})", fmt::join(wanted.shape, ", ")),
                      fmt::format("({})", fmt::join(own.shape, ", "))};
  }
  if (own.size() != wanted.size()) {
    return Difference{fmt::format("'{}' has the wrong length", name),
                      counted(wanted.size(), "value"), counted(own.size(), "value")};
  }
  const bool is_tolerant = !wanted.is_whole() || tolerance.covers_whole_numbers;
  if (is_tolerant && !tolerance.is_exact()) used = std::max(used, 0.0);
  if (own.size() == 0 || (own.has_type_of(wanted) && own.bytes() == wanted.bytes()))
    return std::nullopt;

  const size_t columns = wanted.shape.empty() ? wanted.size() : wanted.shape.back();
  MissMap map(wanted.size() / columns, columns);
  std::vector<std::string> expected;
  std::vector<std::string> observed;
  size_t wrong = 0;
  size_t unwritten = 0;
  bool has_no_number = false;
  bool has_poison = false;
  for (size_t i = 0; i < own.size(); ++i) {
    if (const double share = share_used_at(i, own, wanted, tolerance); share <= 1) {
      if (share > 0) used = std::max(used, share);
      continue;
    }
    map.add(i / columns, i % columns);
    if (own.is_unwritten(i)) ++unwritten;
    has_no_number |= std::isnan(own[i]);
    if (++wrong > kMostValuesShown) continue;
    has_poison |= !own.is_unwritten(i) && own.comes_from_poison(i);
    expected.push_back(index_text(wanted, i) + wanted.text(i));
    observed.push_back(index_text(wanted, i) + observed_text(own, i));
  }
  // Misses excuse rounding, which never leaves an element unwritten or NaN.
  if (wrong <= tolerance.misses && unwritten == 0 && !has_no_number) return std::nullopt;
  std::string what =
      own.size() == 1 ? name : fmt::format("{} of the {} values of '{}'", wrong, own.size(), name);
  what += unwritten == wrong ? (wrong == 1 ? " was never written" : " were never written")
                             : (wrong == 1 ? " is wrong" : " are wrong");
  if (has_poison)
    what += ". The NaN comes from reading an element before it was written, or outside an array";
  return Difference{what, join(expected, ", ") + (is_tolerant ? tolerance.in_words() : ""),
                    join(observed, ", "), map.lines()};
}

}  // namespace warpmark::checks
