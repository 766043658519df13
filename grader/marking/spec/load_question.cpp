#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "marking/spec/loading.hpp"
#include "support/text.hpp"

namespace warpmark::spec {
namespace {

constexpr uint64_t kMostBits = 48;

/// The kinds are in the order of Question::Kind, each with the keys that it adds.
const std::vector<std::pair<std::string, std::vector<std::string>>> kKinds{
    {"quantity", {"unit", "whole", "exact", "also", "rounded_up", "follows"}},
    {"choice", {"options", "key_of", "several"}},
    {"sequence", {"unit", "exact", "any_order", "binary", "rows", "next_row", "length"}},
    {"table", {"unit", "exact", "binary", "rows", "columns", "next_row", "length", "height"}},
};

Question::Kind kind_of(const Node& node) {
  const std::string name = node.text_or("kind", kKinds.front().first);
  std::vector<std::string> names;
  for (const auto& [known, own_keys] : kKinds) {
    if (known == name) {
      std::vector<std::string> keys{"id", "title", "credits", "kind", "key", "hint", "withheld"};
      keys.insert(keys.end(), own_keys.begin(), own_keys.end());
      node.only(keys);
      return static_cast<Question::Kind>(names.size());
    }
    names.push_back(known);
  }
  node["kind"].fail(fmt::format("unknown kind of question '{}'.{}", name, suggest(name, names)));
}

std::vector<std::string> labels_of(const Question& question) {
  std::vector<std::string> labels;
  labels.reserve(question.options.size());
  for (const Question::Option& option : question.options) labels.push_back(option.label);
  return labels;
}

void load_options(const Node& node, Question& question) {
  for (const Node& entry : node["options"].entries()) {
    const Question::Option option{entry.key(), entry.text()};
    const auto is_alike = [&](const Question::Option& other) {
      return std::ranges::any_of(std::array{lower(option.label), lower(option.text)},
                                 [&](const std::string& words) {
                                   return words == lower(other.label) || words == lower(other.text);
                                 });
    };
    if (std::ranges::any_of(question.options, is_alike))
      entry.fail("another option has this label or text, so an answer could mean both. Change it.");
    question.options.push_back(option);
  }
  if (question.options.size() < 2) node["options"].fail("list at least two options.");
  const Node* key = node.find("key");
  question.several = node.flag("several", key && key->is_list());
}

Expression labelled(const Node& node, const Question& question) {
  const std::vector<std::string> labels = labels_of(question);
  std::vector<std::string> numbers;
  for (const Node& item : node.items()) {
    const auto found = std::ranges::find(labels, item.text());
    if (found == labels.end())
      item.fail(
          fmt::format("there is no option '{}'.{}", item.text(), suggest(item.text(), labels)));
    numbers.push_back(std::to_string(found - labels.begin() + 1));
  }
  return {node, node.is_list() ? fmt::format("[{}]", join(numbers, ", ")) : numbers.front()};
}

Expression key_of(const Node& node, const Question& question) {
  if (question.kind != Question::Choice) return Expression(node["key"]);
  const Node* computed = node.find("key_of");
  if (computed && node.find("key")) computed->fail("write `key` or `key_of`, not both.");
  return computed ? Expression(*computed) : labelled(node["key"], question);
}

void load_alternatives(const Node& node, Question& question, const Bindings& known) {
  for (const Node& item : node.items_of("also")) {
    Question::Alternative& other = question.also.emplace_back();
    other.from = Expression(item.is_map() ? item["from"] : item);
    other.from.evaluate_as(question.unit.dimension, known);
    if (item.is_map()) other.to.emplace(item["to"]).evaluate_as(question.unit.dimension, known);
  }
  if (const Node* rounding = node.find("rounded_up")) {
    question.round_up_step = static_cast<double>(count_at((*rounding)["step"], known));
    question.round_up_most = static_cast<double>(count_at((*rounding)["most"], known));
  }
}

void load_shape(const Node& node, Question& question, const Bindings& known) {
  const auto count = [&](const char* key, size_t otherwise) {
    return node.find(key) ? count_at(node[key], known) : otherwise;
  };
  question.any_order = node.flag("any_order", false);
  question.binary = static_cast<int>(std::min(count("binary", 0), kMostBits));
  question.rows = node.texts_of("rows");
  question.columns = node.texts_of("columns");
  const bool is_table = question.kind == Question::Table;
  question.length = count("length", (is_table ? question.columns : question.rows).size());
  question.height = count("height", is_table ? question.rows.size() : 0);
  if (question.any_order && (node.find("next_row") || node.find("rows")))
    node["any_order"].fail("a set has no `rows` and no `next_row`. Remove one or the other.");
}

void check_key_fits(const Question& question, const models::List& key) {
  const auto expect = [&](size_t stated, size_t found, const char* what) {
    if (stated != 0 && stated != found) {
      question.key.place().fail(fmt::format(
          "the key has {} {}, but the question states {}. Make them agree.", found, what, stated));
    }
  };
  const bool is_table = question.kind == Question::Table;
  expect(question.height, key.rows.size(), "rows");
  expect(question.rows.size(), is_table ? key.rows.size() : key.items.size(), "rows");
  for (const models::List& row : is_table ? key.rows : std::vector{key})
    expect(question.length, row.items.size(), "entries in a row");
}

/// A `next_row` rule that does not reproduce the key would accept wrong rows.
void check_next_row(const Question& question, const models::List& key, Bindings known) {
  const bool is_table = question.kind == Question::Table;
  for (size_t row = 1; row < key.rows.size() + key.items.size(); ++row) {
    bind_rows_above(key, row, known);
    const std::string wanted =
        is_table ? to_string(key.rows[row], 9) : to_string(key.items[row], 9);
    const std::string given = to_string(question.next_row->value(known), 9);
    if (given != wanted) {
      question.next_row->place().fail(fmt::format(
          "for row {} this gives {}, but the key has {}. Make them agree.", row, given, wanted));
    }
  }
}

bool is_relation(const Question& question, const Bindings& known) {
  const auto is_earlier_quantity = [&](const std::string& name) {
    return name.starts_with('$') && std::holds_alternative<models::Quantity>(known.at(name));
  };
  return question.kind == Question::Quantity && question.also.empty() &&
         question.round_up_step == 0 && !question.key.names().empty() &&
         std::ranges::all_of(question.key.names(), is_earlier_quantity);
}

models::Value load_key(const Node& node, Question& question, const Bindings& known) {
  if (const Node* follows = node.find("follows"))
    follows->fail("this is for a question that is `withheld`. Remove it.");
  question.key = key_of(node, question);
  load_alternatives(node, question, known);
  models::Value key = question.key.value(known);
  if (question.kind == Question::Choice && std::holds_alternative<models::List>(key))
    question.several = node.flag("several", true);
  fit_at(question.key.place(), question, key);
  question.is_relation = is_relation(question, known);
  if (question.kind != Question::Sequence && question.kind != Question::Table) return key;
  check_key_fits(question, models::as_list(key));
  if (const Node* next = node.find("next_row")) {
    question.next_row.emplace(*next);
    check_next_row(question, models::as_list(key), known);
  }
  return key;
}

/// Returns a dummy key, so that later expressions can be evaluated.
models::Value load_withheld(const Node& node, Question& question, const Bindings& known) {
  for (const char* key : {"key", "key_of", "also", "rounded_up", "next_row"}) {
    if (node.find(key)) node[key].fail("a question that is `withheld` has no key. Remove this.");
  }
  if (const Node* follows = node.find("follows")) {
    for (const std::string& name : question.follows.emplace(*follows).names())
      Expression(*follows, name).value(known);
  }
  return models::Quantity{1, question.unit.dimension};
}

bool is_one_value(const Node& node, const Question& question, const Bindings& known) {
  if (!node.is_list() || node.items().empty()) return true;
  if (question.kind != Question::Sequence && question.kind != Question::Table) return false;
  const models::Value first = Expression(node.items().front()).value(known);
  const auto* list = std::get_if<models::List>(&first);
  return !list || (question.kind == Question::Table && list->rows.empty());
}

}  // namespace

void fit_at(const Node& place, const Question& question, const models::Value& value) {
  try {
    question.expect_fit(value);
  } catch (const models::ModelError& error) {
    place.fail(fmt::format("{}.", error.what()));
  }
}

Question load_question(const Node& node, Bindings& known) {
  const Question::Kind kind = kind_of(node);
  Question question{node["id"].text(), node["title"].text(), node["credits"].number(),
                    unit_of(node), node.flag("whole", false)};
  question.kind = kind;
  question.hint = node.text_or("hint", "");
  question.exact = node.flag("exact", false);
  question.withheld = node.flag("withheld", false);
  if (kind == Question::Choice) load_options(node, question);
  load_shape(node, question, known);
  const models::Value key =
      question.withheld ? load_withheld(node, question, known) : load_key(node, question, known);
  if (!known.emplace("$" + question.id, key).second)
    node["id"].fail("another question has this id. Choose a new one.");
  return question;
}

std::vector<Expression> load_wrong_values(const Node& node, const Question& question,
                                          const Bindings& known) {
  const std::vector<std::string> labels = labels_of(question);
  std::vector<Expression> values;
  for (const Node& item : is_one_value(node, question, known) ? std::vector{node} : node.items()) {
    const auto is_label = [&](const Node& word) {
      const auto is_plain = [](char c) { return is_letter(c) || c == '_' || c == '-'; };
      return std::ranges::count(labels, word.text()) > 0 ||
             (std::ranges::all_of(word.text(), is_plain) && !known.contains(word.text()));
    };
    const bool is_labelled = !labels.empty() && std::ranges::all_of(item.items(), is_label);
    values.push_back(is_labelled ? labelled(item, question) : Expression(item));
    if (question.kind == Question::Quantity) {
      values.back().evaluate_as(question.unit.dimension, known);
    } else {
      fit_at(item, question, values.back().value(known));
    }
  }
  return values;
}

}  // namespace warpmark::spec
