#include "models/general.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "models/wrap.hpp"

namespace warpmark::models {
namespace {

constexpr int64_t kMostExact = int64_t{1} << 53;
constexpr int64_t kMostEntries = 4096;

size_t size_of(const List& list) { return list.items.size() + list.rows.size(); }

Value entry_of(const List& list, size_t index) {
  return list.rows.empty() ? Value(list.items[index]) : Value(list.rows[index]);
}

bool is_below(Quantity a, Quantity b) { return a.value < value_as(b, a.dimension); }

/// Snaps to a nearby integer, so that 0.3 / 0.1 is not rounded down to 2.
double settled(double value) {
  const double nearest = std::round(value);
  return std::abs(value - nearest) <= 1e-12 * std::abs(nearest) ? nearest : value;
}

std::string call_of(std::string_view name, const std::vector<Value>& values) {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const Value& value : values) texts.push_back(to_string(value));
  return fmt::format("{}({})", name, fmt::join(texts, ", "));
}

Function of_one(const char* name, Quantity (*operation)(Quantity)) {
  return [=](const std::vector<Value>& values) -> WorkedValue {
    expect_arguments(values, 1);
    const auto on_first = [=](Quantity a, Quantity /*unused*/) { return operation(a); };
    return {entry_by_entry(values[0], Quantity{}, on_first), call_of(name, values)};
  };
}

Function of_two(const char* name, Quantity (*operation)(Quantity, Quantity)) {
  return [=](const std::vector<Value>& values) -> WorkedValue {
    expect_arguments(values, 2);
    return {entry_by_entry(values[0], values[1], operation), call_of(name, values)};
  };
}

Quantity absolute(Quantity x) { return {std::abs(x.value), x.dimension}; }
Quantity rounded_up(Quantity x) { return {std::ceil(settled(value_as(x, kNumber)))}; }
Quantity rounded_down(Quantity x) { return {std::floor(settled(value_as(x, kNumber)))}; }
Quantity rounded(Quantity x) { return {std::round(value_as(x, kNumber))}; }
Quantity square_root(Quantity x) { return {std::sqrt(value_as(x, kNumber))}; }
Quantity logarithm(Quantity x) { return {std::log2(value_as(x, kNumber))}; }

/// The result has the divisor's sign, so that mod(rank - 1, p) is a rank.
Quantity modulo(Quantity a, Quantity b) { return a - rounded_down(a / b) * b; }

Quantity exclusive_or(Quantity a, Quantity b) {
  return {static_cast<double>(whole_number(a, 0, kMostExact) ^ whole_number(b, 0, kMostExact))};
}

Quantity smaller(Quantity a, Quantity b) { return is_below(b, a) ? b : a; }
Quantity larger(Quantity a, Quantity b) { return is_below(a, b) ? b : a; }
Quantity added(Quantity a, Quantity b) { return a + b; }

Function folding(Quantity (*operation)(Quantity, Quantity)) {
  return [=](std::vector<Value> values) -> WorkedValue {
    if (values.size() == 1) {
      const List list = as_list(values[0]);
      values.clear();
      for (size_t i = 0; i < size_of(list); ++i) values.push_back(entry_of(list, i));
    }
    if (values.empty() && operation == added) return {Quantity{}, ""};
    if (values.empty()) throw ModelError("the list is empty");
    Value result = values.front();
    for (size_t i = 1; i < values.size(); ++i)
      result = entry_by_entry(result, values[i], operation);
    return {result, operation == added ? call_of("sum", values) : ""};
  };
}

const std::vector<Quantity>& items_of(const List& list) {
  if (list.items.empty()) throw ModelError("a plain list with at least one entry is needed here");
  return list.items;
}

Worked position_of_min(const List& list) {
  const auto place = std::ranges::min_element(items_of(list), is_below) - list.items.begin();
  return {{static_cast<double>(place + 1)}, "the place of the least of " + to_string(list)};
}

Worked position_of_max(const List& list) {
  const auto place = std::ranges::max_element(items_of(list), is_below) - list.items.begin();
  return {{static_cast<double>(place + 1)}, "the place of the greatest of " + to_string(list)};
}

Worked length(const List& list) { return {{static_cast<double>(size_of(list))}, ""}; }

WorkedValue element(const List& list, Quantity index) {
  return {entry_of(list, whole_number(index, 0, static_cast<int64_t>(size_of(list)) - 1)), ""};
}

WorkedList column(const List& table, Quantity index) {
  if (table.rows.empty()) throw ModelError("a table, which is a list of lists, is needed here");
  List entries;
  for (const List& row : table.rows)
    entries.items.push_back(as_quantity(element(row, index).value));
  return {entries, ""};
}

WorkedList range(Quantity from, Quantity to) {
  const int64_t first = whole_number(from, -kMostExact, kMostExact);
  const int64_t last = whole_number(to, first - 1, first + kMostEntries - 1);
  List list;
  for (int64_t i = first; i <= last; ++i) list.items.push_back({static_cast<double>(i)});
  return {list, ""};
}

WorkedList reversed(const List& list) {
  return {{{list.items.rbegin(), list.items.rend()}, {list.rows.rbegin(), list.rows.rend()}}, ""};
}

WorkedList sorted(const List& list) {
  List result{items_of(list)};
  std::ranges::stable_sort(result.items, is_below);
  return {result, ""};
}

WorkedList joined(const List& first, const List& second) {
  List both = first;
  both.items.insert(both.items.end(), second.items.begin(), second.items.end());
  both.rows.insert(both.rows.end(), second.rows.begin(), second.rows.end());
  if (!both.items.empty() && !both.rows.empty())
    throw ModelError("a table and a plain list cannot be joined; put the list in [ ]");
  return {both, ""};
}

WorkedValue if_below(Quantity value, Quantity limit, const Value& below, const Value& otherwise) {
  return {is_below(value, limit) ? below : otherwise, ""};
}

WorkedValue if_equal(Quantity a, Quantity b, const Value& equal, const Value& otherwise) {
  return {std::abs((a - b).value) <= 1e-12 * std::abs(a.value) ? equal : otherwise, ""};
}

}  // namespace

Value entry_by_entry(const Value& a, const Value& b, const Operation& operation) {
  const List* left = std::get_if<List>(&a);
  const List* right = std::get_if<List>(&b);
  if (!left && !right) return operation(as_quantity(a), as_quantity(b));
  const size_t size = size_of(left ? *left : *right);
  if (left && right && (size_of(*right) != size || left->rows.size() != right->rows.size()))
    throw ModelError(fmt::format("{} and {} differ in shape", to_string(a), to_string(b)));
  List result;
  for (size_t i = 0; i < size; ++i) {
    const Value entry =
        entry_by_entry(left ? entry_of(*left, i) : a, right ? entry_of(*right, i) : b, operation);
    if (const List* row = std::get_if<List>(&entry)) {
      result.rows.push_back(*row);
    } else {
      result.items.push_back(as_quantity(entry));
    }
  }
  return result;
}

void add_general_functions(FunctionTable& table) {
  table.insert({
      {"abs", of_one("abs", absolute)},
      {"ceil", of_one("ceil", rounded_up)},
      {"column", wrap(column)},
      {"element", wrap(element)},
      {"floor", of_one("floor", rounded_down)},
      {"if_below", wrap(if_below)},
      {"if_equal", wrap(if_equal)},
      {"joined", wrap(joined)},
      {"length", wrap(length)},
      {"log2", of_one("log2", logarithm)},
      {"max", folding(larger)},
      {"min", folding(smaller)},
      {"mod", of_two("mod", modulo)},
      {"position_of_max", wrap(position_of_max)},
      {"position_of_min", wrap(position_of_min)},
      {"range", wrap(range)},
      {"reversed", wrap(reversed)},
      {"round", of_one("round", rounded)},
      {"sorted", wrap(sorted)},
      {"sqrt", of_one("sqrt", square_root)},
      {"sum", folding(added)},
      {"xor", of_two("xor", exclusive_or)},
  });
}

}  // namespace warpmark::models
