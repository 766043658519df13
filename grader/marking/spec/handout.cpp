#include "marking/spec/handout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "marking/spec/loading.hpp"
#include "support/text.hpp"

namespace warpmark::spec {
namespace {

constexpr int kDigits = 10;

/// A style is the formatting after the bars of a placeholder, as in {{ size | MB }}.
class Style {
 public:
  void add(std::string_view setting, const Node& place, const Bindings& bindings) {
    const std::string_view word = setting.substr(0, setting.find(' '));
    const std::string rest(setting.substr(word.size()));
    if (word == "binary") {
      bits_ = static_cast<int>(whole_number(Expression(place, rest).evaluate(bindings), 1, 48));
    } else if (word == "rows" || word == "columns") {
      for (const std::string& name : split(rest, ','))
        (word == "rows" ? rows_ : columns_).emplace_back(trim(name));
    } else if (const auto unit = models::parse_unit(setting)) {
      unit_ = NamedUnit{*unit, std::string(setting)};
    } else {
      place.fail(fmt::format("unknown unit '{}'. Write one such as ms or GB/s.", setting));
    }
  }

  std::string show(const models::Value& value) const {
    const auto* list = std::get_if<models::List>(&value);
    if (!list) {
      return unit_ || bits_ > 0 ? entry(models::as_quantity(value)) : to_string(value, kDigits);
    }
    if (list->rows.empty() && columns_.empty()) return join(entries(*list), ", ");
    return table(list->rows.empty() ? std::vector{*list} : list->rows);
  }

 private:
  std::string entry(models::Quantity value) const {
    if (bits_ > 0) return binary_digits(value, bits_);
    return unit_ ? unit_->show(value_as(value, unit_->dimension), kDigits)
                 : to_string(value, kDigits);
  }

  std::vector<std::string> entries(const models::List& list) const {
    std::vector<std::string> texts;
    texts.reserve(list.items.size());
    for (const models::Quantity item : list.items) texts.push_back(entry(item));
    return texts;
  }

  std::string table(const std::vector<models::List>& rows) const {
    size_t width = 0;
    for (const models::List& row : rows) width = std::max(width, row.items.size());
    const size_t cells = width + (rows_.empty() ? 0 : 1);
    if ((!rows_.empty() && rows_.size() != rows.size()) ||
        (!columns_.empty() && columns_.size() != width && columns_.size() != cells)) {
      throw models::ModelError(
          fmt::format("the table has {} rows and {} columns. Name each", rows.size(), width));
    }
    std::vector<std::string> heading = columns_;
    heading.insert(heading.begin(), cells - heading.size(), "");
    std::string text = fmt::format("| {} |\n|{}|", join(heading, " | "),
                                   join(std::vector<std::string>(cells, "---"), "|"));
    for (size_t i = 0; i < rows.size(); ++i) {
      std::vector<std::string> line = entries(rows[i]);
      if (!rows_.empty()) line.insert(line.begin(), rows_[i]);
      line.resize(cells);
      text += fmt::format("\n| {} |", join(line, " | "));
    }
    return text;
  }

  std::optional<NamedUnit> unit_;
  int bits_ = 0;
  std::vector<std::string> rows_;
  std::vector<std::string> columns_;
};

std::string deductions_table(const Part& part) {
  const Program& program = *part.program;
  const bool has_other_credits = std::ranges::any_of(part.checks, earns_on_runs);
  std::string table = "| Finding | Costs | Meaning |\n|---|---|---|";
  const Node* listed = program.place.find("deductions");
  for (const auto& [code, deduction] : program.deductions) {
    const bool leaves_no_program = code == "build-failed" || code == "missing-file";
    if (!leaves_no_program && !(listed && listed->find(code))) continue;
    table += fmt::format("\n| `{}` | {}{} | {} |", code,
                         deduction.origin == Deduction::Listed || !has_other_credits
                             ? fmt::format("{}", deduction.credits)
                             : "all",
                         deduction.each ? " each" : "", deduction.meaning);
  }
  const Node* others = listed ? listed->find("others") : nullptr;
  if (!program.stakes.empty())
    table += fmt::format("\n| {} | its case's credits | A fault in a case that has credits |",
                         others ? "a wrong result" : "any other");
  if (others || (program.stakes.empty() && (!listed || has_other_credits))) {
    table += fmt::format("\n| any other | {} | Each other fault that the checks find |",
                         others ? others->text() : "all");
  }
  return table;
}

std::string options_list(const Question& question) {
  std::vector<std::string> lines;
  lines.reserve(question.options.size());
  for (const auto& [label, text] : question.options)
    lines.push_back(fmt::format("- `{}`: {}", label, text));
  return join(lines, "\n");
}

std::optional<std::string> from_parts(const std::string& placeholder,
                                      const Assignment& assignment) {
  double total = 0;
  for (const Part& part : assignment.parts) {
    total += part.credits;
    if (placeholder == "credits of " + part.id) return fmt::format("{}", part.credits);
    if (placeholder == "deductions of " + part.id && part.program) return deductions_table(part);
    for (const Question& question : part.questions) {
      if (placeholder == "credits of " + question.id) return fmt::format("{}", question.credits);
      if (placeholder == "title of " + question.id) return question.title;
      if (placeholder == "options of " + question.id && !question.options.empty())
        return options_list(question);
    }
    for (const Node& check : part.checks) {
      if (check.find("id") && check.find("credits") &&
          placeholder == "credits of " + check["id"].text())
        return check["credits"].text();
    }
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

std::string filling_for(const std::string& placeholder, const Node& place,
                        const Assignment& assignment) {
  if (const auto text = from_parts(placeholder, assignment)) return *text;
  Bindings bindings = assignment.bindings;
  bindings["tolerance"] = models::Quantity{assignment.tolerance};
  bindings["least_digits"] = models::Quantity{static_cast<double>(assignment.least_digits)};
  const std::vector<std::string> pieces = split(placeholder, '|');
  if (const std::vector<std::string> words = split_words(pieces[0]);
      words.size() == 3 && words[1] == "of") {
    place.fail(fmt::format("the spec has no {} of '{}'. Check the id.", words[0], words[2]));
  }
  const models::Value value = Expression(place, pieces[0]).value(bindings);
  try {
    Style style;
    for (size_t i = 1; i < pieces.size(); ++i) style.add(trim(pieces[i]), place, bindings);
    return style.show(value);
  } catch (const models::ModelError& error) {
    place.fail(fmt::format("{}.", error.what()));
  }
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
      const std::string value = filling_for(
          std::string(trim(lines[i].substr(open + 2, close - open - 2))), place, assignment);
      lines[i].replace(open, close + 2 - open, value);
      open += value.size();
    }
  }
  return join(lines, "\n");
}

}  // namespace warpmark::spec
