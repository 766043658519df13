#include <fmt/format.h>

#include <algorithm>

#include "marking/spec/format.hpp"
#include "marking/spec/loading.hpp"

namespace warpmark::spec {
namespace {

Assumption load_assumption(const Node& node, Bindings& known) {
  const std::string& id = node["id"].text();
  Assumption assumption{id, id.substr(id.rfind('.') + 1), unit_of(node)};
  for (const Node& item : node["readings"].items()) {
    assumption.readings.push_back({Expression(item).evaluate_as(assumption.unit.dimension, known),
                                   assumption.unit.dimension});
  }
  if (assumption.readings.empty()) node["readings"].fail("list at least the default reading.");
  known[assumption.name] = assumption.readings.front();
  return assumption;
}

Mistake load_mistake(const Node& node, const Part& part, Bindings known) {
  Mistake mistake{node["code"].text(), node["says"].text()};
  std::vector<std::string> ids;
  for (const Question& question : part.questions) ids.push_back(question.id);
  if (const Node* gives = node.find("gives")) gives->only(ids);
  for (const Node& item : node.items_of("anywhere")) mistake.anywhere.emplace_back(item);
  for (const Question& question : part.questions) {
    known["key"] = known.at("$" + question.id);
    if (const Node* given = node.find("gives") ? node["gives"].find(question.id) : nullptr)
      mistake.gives[question.id] = load_wrong_values(*given, question, known);
    if (question.kind != Question::Quantity) continue;
    for (const Expression& value : mistake.anywhere)
      value.evaluate_as(question.unit.dimension, known);
  }
  return mistake;
}

Column load_column(const Node& node, const Bindings& known) {
  Column column{node["name"].text(), node["label"].text(), unit_of(node),
                node.texts_of("also_called"), node.text_or("section", "")};
  if (const Node* limit = node.find("limit")) {
    column.limit.emplace(*limit).evaluate_as(column.unit.dimension, known);
    column.limit_label = node["limit_label"].text();
  }
  return column;
}

Table load_table(const Node& node, const Bindings& known) {
  Table table{node["file"].text(), node["title"].text(), load_column(node["x"], known),
              node["x"].flag("logarithmic", false)};
  const Node* sweep = node.find("sweep");
  for (const Node& item : node["columns"].items()) {
    table.columns.push_back(load_column(item, known));
    if (sweep) table.columns.back().section = item["section"].text();
  }
  if (table.columns.empty()) node["columns"].fail("list at least one column.");
  if (!sweep) return table;
  table.sweep = {(*sweep)["part"].text()};
  for (const Node& entry : (*sweep)["arguments"].entries())
    table.sweep->arguments[entry.key()] = count_at(entry, known);
  for (const Node& item : (*sweep)["values"].items())
    table.sweep->values.push_back(count_at(item, known));
  std::ranges::sort(table.sweep->values);
  return table;
}

}  // namespace

NamedUnit unit_of(const Node& node) {
  const std::string name = node.text_or("unit", "");
  const auto unit = models::parse_unit(name);
  if (!unit)
    node["unit"].fail(
        fmt::format("unknown unit '{}'. Write one such as ms, B, GB/s, TFLOP/s or %.", name));
  return {*unit, name};
}

Part load_part(const Node& root, const Assignment& assignment, Bindings& known) {
  check_shape(root, part_shape());
  Part part{.place = root};
  part.id = root["id"].text();
  part.title = root["title"].text();
  part.credits = root["credits"].number();
  part.checks = root.items_of("checks");
  if (root.find("program")) part.program = load_program(root, assignment);

  // Dummy data stands in for the student's, so that every expression is evaluated at load time.
  Bindings scope = known;
  std::deque<models::Series> stand_ins;
  if (const Node* table = root.find("table")) {
    part.table = load_table(*table, assignment.bindings);
    for (const Column& column : part.table->columns) {
      scope[column.name] =
          &stand_ins.emplace_back(models::Series{{{1, 1}, {2, 2}}, column.unit.dimension});
    }
  }
  for (const Node& item : root.items_of("assumptions"))
    part.assumptions.push_back(load_assumption(item, scope));
  for (const Node& item : root.items_of("questions")) {
    const std::string name = "$" + part.questions.emplace_back(load_question(item, scope)).id;
    known[name] = scope.at(name);
  }
  for (const Node& item : root.items_of("mistakes"))
    part.mistakes.push_back(load_mistake(item, part, scope));
  return part;
}

}  // namespace warpmark::spec
