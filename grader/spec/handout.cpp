#include "spec/handout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::spec {
namespace {

constexpr int kDigits = 10;

std::string deductions_table(const Program& program) {
  std::string table = "| Finding | Costs | Meaning |\n|---|---|---|";
  for (const auto& [code, deduction] : program.deductions) {
    table += fmt::format("\n| `{}` | {}{} | {} |", code, deduction.credits,
                         deduction.each ? " each" : "", deduction.meaning);
  }
  return table;
}

std::optional<std::string> from_parts(const std::string& placeholder,
                                      const Assignment& assignment) {
  double total = 0;
  for (const Part& part : assignment.parts) {
    total += part.credits;
    if (placeholder == "credits of " + part.id) return fmt::format("{}", part.credits);
    if (placeholder == "deductions of " + part.id && part.program)
      return deductions_table(*part.program);
    for (const Assumption& assumption : part.assumptions) {
      if (placeholder != "readings of " + assumption.id) continue;
      std::vector<double> values;
      for (const auto& reading : assumption.readings) values.push_back(reading.value);
      std::ranges::sort(values);
      std::vector<std::string> readings;
      std::ranges::transform(values, std::back_inserter(readings),
                             [&](double value) { return assumption.unit.show(value); });
      return join(readings, ", ");
    }
  }
  return placeholder == "credits" ? std::optional(fmt::format("{}", total)) : std::nullopt;
}

std::string value_of(const std::string& placeholder, const Node& place,
                     const Assignment& assignment) {
  if (const auto text = from_parts(placeholder, assignment)) return *text;
  Bindings bindings = assignment.bindings;
  bindings["tolerance"] = models::Quantity{assignment.tolerance};
  bindings["least_digits"] = models::Quantity{static_cast<double>(assignment.least_digits)};
  const std::vector<std::string> pieces = split(placeholder, '|');
  if (const auto named = bindings.find(placeholder); named != bindings.end()) {
    if (const auto* machine = std::get_if<const models::Machine*>(&named->second))
      return (*machine)->name;
  }
  const Expression expression(place, pieces[0]);
  if (pieces.size() == 1) return models::to_string(expression.evaluate(bindings), kDigits);
  const auto unit = models::parse_unit(pieces[1]);
  if (!unit)
    place.fail(fmt::format("unknown unit '{}'. Write one such as ms or GB/s.", trim(pieces[1])));
  return NamedUnit{*unit, std::string(trim(pieces[1]))}.show(
      expression.evaluate_as(unit->dimension, bindings), kDigits);
}

}  // namespace

std::string fill_in(const fs::path& file, const Assignment& assignment) {
  std::vector<std::string> lines = split(decode_text(read_file(file)), '\n');
  for (size_t i = 0; i < lines.size(); ++i) {
    const Node place = Node::at(file, static_cast<int>(i + 1));
    for (size_t open = lines[i].find("{{ "); open != std::string::npos;
         open = lines[i].find("{{ ", open)) {
      const size_t close = lines[i].find("}}", open);
      if (close == std::string::npos)
        place.fail("a placeholder is not closed. Add '}}' on the same line.");
      const std::string value = value_of(
          std::string(trim(lines[i].substr(open + 2, close - open - 2))), place, assignment);
      lines[i].replace(open, close + 2 - open, value);
      open += value.size();
    }
  }
  return join(lines, "\n");
}

}  // namespace warpmark::spec
