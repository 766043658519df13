#include "marking/spec/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "models/general.hpp"
#include "models/units.hpp"
#include "support/text.hpp"

namespace warpmark::spec {
namespace {

using models::ModelError;
using models::Quantity;
using Term = Expression::Term;

constexpr size_t kMostCharacters = 2000;

template <class Map>
std::vector<std::string> keys_of(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

class Parser {
 public:
  Parser(std::string_view text, std::vector<std::string>& names)
      : rest_(trim(text)), names_(names) {}

  Term parse() {
    if (rest_.size() > kMostCharacters)
      throw ModelError("the expression is too long; move a part of it into `constants`");
    Term term = alternatives();
    if (!rest_.empty()) expected("an operator");
    return term;
  }

 private:
  [[noreturn]] void expected(std::string_view what) const {
    throw ModelError(
        fmt::format("write {} {}", what,
                    rest_.empty() ? "at the end" : fmt::format("in place of '{}'", rest_)));
  }

  std::string take(size_t length) {
    std::string taken(rest_.substr(0, length));
    rest_ = trim(rest_.substr(taken.size()));
    return taken;
  }

  bool at(std::string_view marks) const {
    return !rest_.empty() && contains(marks, rest_.substr(0, 1));
  }

  void expect(std::string_view mark) {
    if (!at(mark)) expected(fmt::format("'{}'", mark));
    take(1);
  }

  Term chain(std::string_view operators, Term (Parser::*operand)()) {
    Term left = (this->*operand)();
    while (at(operators)) {
      Term combined{.kind = Term::Operator, .name = take(1)};
      combined.arguments.push_back(std::move(left));
      combined.arguments.push_back((this->*operand)());
      left = std::move(combined);
    }
    return left;
  }

  bool at_word(std::string_view word) const {
    return rest_.starts_with(word) && contains(" (", rest_.substr(word.size(), 1));
  }

  Term joined_by(std::string_view word, Term (Parser::*operand)()) {
    Term left = (this->*operand)();
    while (at_word(word)) {
      const std::string name = take(word.size());
      left = {Term::Operator, {}, name, {std::move(left), (this->*operand)()}};
    }
    return left;
  }

  Term alternatives() { return joined_by("or", &Parser::conditions); }
  Term conditions() { return joined_by("and", &Parser::comparison); }

  Term comparison() {
    Term left = sum();
    for (const std::string_view sign : {"<=", ">=", "==", "!=", "<", ">"}) {
      if (!rest_.starts_with(sign)) continue;
      take(sign.size());
      return {Term::Operator, {}, std::string(sign), {std::move(left), sum()}};
    }
    return left;
  }

  Term sum() { return chain("+-", &Parser::product); }
  Term product() { return chain("*/", &Parser::power); }

  Term power() {
    if (at("-")) {
      take(1);
      return {Term::Operator, {}, "*", {{Term::Literal, {-1}}, power()}};
    }
    Term base = primary();
    if (!at("^")) return base;
    return {Term::Operator, {}, take(1), {std::move(base), power()}};
  }

  Term primary() {
    if (at("(")) {
      take(1);
      Term inner = alternatives();
      expect(")");
      return inner;
    }
    if (at("[")) return list();
    if (at("0123456789")) return literal();
    const auto in_name = [](char c) {
      return is_letter(c) || is_digit(c) || c == '_' || c == '.' || c == '$';
    };
    const size_t length = std::ranges::find_if_not(rest_, in_name) - rest_.begin();
    if (length == 0) expected("a number or a name");
    Term term{.kind = Term::Name, .name = take(length)};
    if (at("(")) return call(std::move(term));
    if (std::ranges::count(names_, term.name) == 0) names_.push_back(term.name);
    return term;
  }

  Term call(Term term) {
    if (!models::functions().contains(term.name)) {
      throw ModelError(fmt::format("there is no function '{}'.{}", term.name,
                                   suggest(term.name, keys_of(models::functions()))));
    }
    term.kind = Term::Call;
    do {
      take(1);
      term.arguments.push_back(sum());
    } while (at(","));
    expect(")");
    return term;
  }

  Term list() {
    Term term{.kind = Term::List};
    take(1);
    while (!at("]")) {
      if (!term.arguments.empty()) expect(at(",") ? "," : "]");
      term.arguments.push_back(sum());
    }
    take(1);
    return term;
  }

  Term literal() {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc{}) expected("a finite number");
    take(end - rest_.data());
    if (at_word("and") || at_word("or")) return {Term::Literal, {value}};
    size_t length =
        std::ranges::find_if_not(rest_, [](char c) { return is_letter(c) || c == '%'; }) -
        rest_.begin();
    if (length > 0 && rest_.substr(length).starts_with("/s")) length += 2;
    if (rest_.starts_with("FLOP/B")) length += 2;
    const auto unit = models::parse_unit(rest_.substr(0, length));
    if (!unit) expected("a unit such as B, GB/s or ms, or an operator,");
    take(length);
    return {Term::Literal, {value * unit->scale, unit->dimension}};
  }

  std::string_view rest_;
  std::vector<std::string>& names_;
};

models::Value look_up(const std::string& name, const Bindings& bindings) {
  if (const auto found = bindings.find(name); found != bindings.end()) return found->second;
  const auto owner = bindings.find(name.substr(0, name.find('.')));
  if (owner != bindings.end() && std::holds_alternative<const models::Machine*>(owner->second)) {
    return std::get<const models::Machine*>(owner->second)
        ->get(lower(name.substr(owner->first.size() + 1)));
  }
  const char* what = name.starts_with('$') ? "no earlier question is" : "nothing is";
  throw ModelError(fmt::format("{} called '{}'.{}", what, name, suggest(name, keys_of(bindings))));
}

bool holds(const std::string& condition, Quantity a, Quantity b) {
  if (condition == "and") return a.value != 0 && b.value != 0;
  if (condition == "or") return a.value != 0 || b.value != 0;
  // Zero is the same in every unit.
  const double right =
      b.value == 0 && b.dimension == models::kNumber ? 0 : models::value_as(b, a.dimension);
  if (condition == "!=") return a.value != right;
  return (contains(condition, "<") && a.value < right) ||
         (contains(condition, ">") && a.value > right) ||
         (contains(condition, "=") && a.value == right);
}

Quantity apply(const std::string& operation, Quantity a, Quantity b) {
  switch (operation[0]) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / b;
    case '^': return models::power(a, b);
    default: return {holds(operation, a, b) ? 1.0 : 0.0};
  }
}

models::List list_from(const std::vector<models::Value>& entries) {
  models::List list;
  for (const models::Value& entry : entries) {
    const auto* row = std::get_if<models::List>(&entry);
    if (row && !row->rows.empty()) throw ModelError("lists are nested two deep at most");
    row ? list.rows.push_back(*row) : list.items.push_back(models::as_quantity(entry));
  }
  if (!list.rows.empty() && !list.items.empty())
    throw ModelError("a list holds numbers or lists, not both");
  return list;
}

models::Value value_of(const Term& term, const Bindings& bindings,
                       std::vector<std::string>* steps) {
  if (term.kind == Term::Literal) return term.literal;
  if (term.kind == Term::Name) return look_up(term.name, bindings);
  std::vector<models::Value> arguments;
  arguments.reserve(term.arguments.size());
  for (const Term& argument : term.arguments)
    arguments.push_back(value_of(argument, bindings, steps));
  if (term.kind == Term::List) return list_from(arguments);
  models::WorkedValue worked;
  if (term.kind == Term::Call) {
    worked = models::functions().at(term.name)(arguments);
  } else {
    worked.value = models::entry_by_entry(arguments[0], arguments[1], [&](Quantity a, Quantity b) {
      return spec::apply(term.name, a, b);
    });
    if (steps)
      worked.working = fmt::format("{} {} {}", to_string(arguments[0]),
                                   replace_all(replace_all(term.name, "*", "×"), "/", "÷"),
                                   to_string(arguments[1]));
  }
  if (steps && contains(worked.working, "\n")) {
    std::ranges::copy(split(trim(worked.working), '\n'), std::back_inserter(*steps));
  } else if (steps && !worked.working.empty()) {
    steps->push_back(fmt::format("{} = {}", worked.working, to_string(worked.value)));
  }
  return worked.value;
}

std::string text_of(const Node& node) {
  if (!node.is_list()) return node.text();
  std::vector<std::string> items;
  for (const Node& item : node.items()) items.push_back(text_of(item));
  return fmt::format("[{}]", join(items, ", "));
}

template <class Action>
auto reporting_at(const Node& place, Action action) {
  try {
    return action();
  } catch (const ModelError& error) {
    const std::string problem = error.what();
    place.fail(problem.ends_with('.') || problem.ends_with('?') ? problem : problem + ".");
  }
}

}  // namespace

Expression::Expression(const Node& place) : Expression(place, text_of(place)) {}

Expression::Expression(Node place, const std::string& text)
    : place_(std::move(place)), text_(place_.plain_numbers(text)) {
  root_ = reporting_at(place_, [&] { return Parser(text_, names_).parse(); });
}

models::Value Expression::value(const Bindings& bindings, std::vector<std::string>* steps) const {
  return reporting_at(place_, [&] { return value_of(root_, bindings, steps); });
}

std::optional<models::Value> Expression::value_if_any(const Bindings& bindings) const {
  try {
    return value_of(root_, bindings, nullptr);
  } catch (const ModelError&) {
    return std::nullopt;
  }
}

Quantity Expression::evaluate(const Bindings& bindings, std::vector<std::string>* steps) const {
  return reporting_at(place_,
                      [&] { return models::as_quantity(value_of(root_, bindings, steps)); });
}

double Expression::evaluate_as(models::Dimension dimension, const Bindings& bindings) const {
  return reporting_at(place_, [&] { return models::value_as(evaluate(bindings), dimension); });
}

bool Expression::uses(const std::string& name) const {
  return std::ranges::count(names_, name) > 0;
}

}  // namespace warpmark::spec
