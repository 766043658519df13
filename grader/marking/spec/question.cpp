#include "marking/spec/question.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "support/text.hpp"

namespace warpmark::spec {
namespace {

using models::ModelError;

std::string show_entry(const Question& question, models::Quantity entry, int digits) {
  if (std::isnan(entry.value)) return "?";
  const bool is_label =
      entry.value >= 0 && entry.value < 1e15 && entry.value == std::trunc(entry.value);
  if (question.binary > 0 && is_label) return models::binary_digits(entry, question.binary);
  return question.unit.show(entry.value, digits);
}

std::string show_list(const Question& question, const models::List& list, int digits) {
  std::vector<std::string> parts;
  parts.reserve(list.items.size() + list.rows.size());
  for (const models::Quantity item : list.items)
    parts.push_back(show_entry(question, item, digits));
  for (const models::List& row : list.rows) parts.push_back(show_list(question, row, digits));
  return fmt::format("[{}]", join(parts, ", "));
}

void expect_finite(double value) {
  if (!std::isfinite(value)) throw ModelError("the key is not a finite number. Check its divisors");
}

}  // namespace

std::string NamedUnit::show(double base_value, int digits) const {
  return std::string(
      trim(fmt::format("{} {}", models::format_number(base_value / scale, digits), name)));
}

std::string Question::show(const models::Value& value, int digits) const {
  if (kind == Quantity)
    return show_entry(*this, models::as_quantity(value), exact ? std::max(digits, 12) : digits);
  if (kind != Choice) return show_list(*this, models::as_list(value), digits);
  std::vector<std::string> labels;
  for (const size_t option : options_in(value, *this)) labels.push_back(options[option].label);
  return several || labels.size() != 1 ? fmt::format("[{}]", join(labels, ", ")) : labels.front();
}

void Question::expect_fit(const models::Value& value) const {
  if (kind == Quantity)
    return expect_finite(models::value_as(models::as_quantity(value), unit.dimension));
  if (kind == Choice) {
    if (options_in(value, *this).size() != 1 && !several)
      throw ModelError("this is not one option. If any number may apply, add `several: true`");
    return;
  }
  const models::List& list = models::as_list(value);
  const std::vector<models::Numbers> all =
      kind == Table ? models::rows_of(list, unit.dimension)
                    : std::vector<models::Numbers>{models::numbers_of(list, unit.dimension)};
  if (all.empty()) throw ModelError("a table has at least one row");
  for (const models::Numbers& row : all) std::ranges::for_each(row, expect_finite);
}

std::vector<size_t> options_in(const models::Value& value, const Question& choice) {
  const auto* list = std::get_if<models::List>(&value);
  std::set<size_t> places;
  for (const double number :
       models::numbers_of(list ? *list : models::List{{models::as_quantity(value)}})) {
    places.insert(models::whole_number({number}, 1, std::ssize(choice.options)) - 1);
  }
  return {places.begin(), places.end()};
}

void bind_rows_above(const models::List& list, size_t row, Bindings& bindings) {
  models::List above = list;
  if (list.rows.empty()) {
    above.items.resize(row);
    bindings["previous"] = above.items.back();
  } else {
    above.rows.resize(row);
    bindings["previous"] = above.rows.back();
  }
  bindings["above"] = above;
  bindings["row"] = models::Quantity{static_cast<double>(row)};
}

}  // namespace warpmark::spec
