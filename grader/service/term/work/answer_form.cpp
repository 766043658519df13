#include "service/term/work/answer_form.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>

#include "marking/checks/paper/answer_sheet.hpp"
#include "marking/checks/paper/blank_form.hpp"
#include "marking/checks/paper/given_answers.hpp"
#include "marking/spec/loading.hpp"
#include "service/http/message.hpp"
#include "service/term/limits.hpp"
#include "submission/answers/lists.hpp"
#include "support/text.hpp"

namespace warpmark::term {
namespace {

using checks::Verdict;
using Texts = std::map<std::string, std::string>;

constexpr const char* kLeftovers =
    "# These lines belong to no field of the form, and are not marked:";

void add_fields(const spec::Part& part, std::vector<Field>& fields) {
  std::vector<Field> own;
  for (const spec::Question& question : part.questions)
    own.push_back({Field::Value, question.id, question.title, &part, &question});
  for (const spec::Node& check : part.checks) {
    if (!check.find("id") || check.find("files") || spec::judges_runs(check)) continue;
    const std::string& id = check["id"].text();
    const bool is_prose = check["kind"].text() == "manual";
    own.push_back({is_prose ? Field::Prose : Field::Value, is_prose ? id + ".why" : id,
                   check.text_or("title", id), &part});
  }
  std::vector<std::string> labels;
  for (const Field& field : own) {
    if (std::ranges::count(labels, checks::label_of_id(field.id)) == 0)
      labels.push_back(checks::label_of_id(field.id));
  }
  if (std::ranges::all_of(labels, [](const std::string& label) { return label.size() == 2; }))
    std::ranges::sort(labels);
  for (const std::string& label : labels) {
    std::ranges::copy_if(own, std::back_inserter(fields), [&](const Field& field) {
      return checks::label_of_id(field.id) == label;
    });
    if (std::ranges::count(own, label + ".why", &Field::id) == 0)
      fields.push_back({Field::Reason, label + ".why", "Your reasoning", &part});
  }
}

std::vector<Field> fields_in(const std::vector<const spec::Part*>& parts) {
  std::vector<Field> fields;
  for (const spec::Part* part : parts) add_fields(*part, fields);
  return fields;
}

Texts texts_in(const submission::Answers& answers, const std::vector<Field>& fields) {
  Texts texts;
  for (const Field& field : fields) {
    auto answer = answers.find(field.id);
    const std::string label = checks::label_of_id(field.id);
    const auto is_value_of_it = [&](const Field& other) {
      return other.kind == Field::Value && checks::label_of_id(other.id) == label;
    };
    // A written answer may also stand right after its question's label.
    if (!answer && field.kind == Field::Prose && std::ranges::none_of(fields, is_value_of_it))
      answer = answers.find(label);
    texts[field.id] = answer && !submission::is_placeholder(answer->text) ? answer->text : "";
  }
  return texts;
}

std::string line_for(const Field& field, const std::string& text) {
  if (text.empty()) return field.id + ":\n";
  if (field.question && field.question->kind != spec::Question::Quantity)
    return fmt::format("{}:\n  {}\n", field.id, replace_all(text, "\n", "\n  "));
  const bool is_plain =
      text.find_first_of("#*\n") == std::string::npos && !contains("\"'{|>", text.substr(0, 1));
  if (is_plain) return fmt::format("{}: {}\n", field.id, text);
  // The reader of answers takes # for a comment and ** for emphasis even between quotes.
  return fmt::format(
      "{}: {}\n", field.id,
      replace_all(replace_all(nlohmann::json(text).dump(), "#", "\\x23"), "*", "\\x2A"));
}

std::string file_of(const std::vector<Field>& fields, const Texts& texts) {
  std::string file;
  for (const Field& field : fields) {
    if (field.kind == Field::Reason && texts.at(field.id).empty()) continue;
    file += fmt::format("\n# {}\n{}", join(split_words(field.title), " "),
                        line_for(field, texts.at(field.id)));
  }
  return file;
}

/// Each line is looked for in each field, so a huge file would hold a thread for minutes.
bool fits_the_form(const std::string& file) {
  return file.size() <= kMostFormBytes && std::ranges::count_if(file, [](char c) {
                                            return c == '\n' || c == '\r';
                                          }) <= kMostFormLines;
}

std::string leftovers_of(const std::string& file, const std::string& as_form, const Texts& texts,
                         const checks::BlankForm& blank) {
  std::string leftovers;
  const auto is_in_a_field = [&](std::string_view piece) {
    return std::ranges::any_of(
        texts, [&](const auto& text) { return contains(text.second, trim(piece)); });
  };
  for (const std::string& whole : split(blank.without_its_comments(file), '\n')) {
    const std::string line(trim(whole));
    const size_t colon = line.starts_with('#') ? std::string::npos : line.find(':');
    const std::string value = colon == std::string::npos
                                  ? line.substr(line.starts_with("- ") ? 2 : 0)
                                  : line.substr(colon + 1);
    if (line.empty() || line == kLeftovers || line.starts_with("variant:") ||
        contains(as_form, line + "\n") || contains("|>", trim(value)) ||
        (!line.starts_with('#') && (is_in_a_field(value) || submission::is_placeholder(value))))
      continue;
    leftovers += fmt::format("{}{}\n", line.starts_with('#') ? "" : "# ", line);
  }
  return leftovers.empty() ? "" : fmt::format("\n{}\n{}", kLeftovers, leftovers);
}

void explain(const spec::Question& question, const Verdict& verdict, Reading& reading) {
  reading.is_clear = verdict.kind == Verdict::Withheld;
  if (!reading.is_clear) {
    reading.understood =
        verdict.kind == Verdict::WrongDimension
            ? fmt::format("This is {}, but {} is asked for.", verdict.detail,
                          models::describe(question.unit.dimension))
            : fmt::format("This cannot be read{}{}.",
                          verdict.detail.empty() ? " as an answer" : ": ", verdict.detail);
  } else if (verdict.taken && verdict.entries) {
    reading.understood = "Read as " + question.show(*verdict.taken, 8);
    if (question.kind != spec::Question::Choice) return;
    std::vector<std::string> texts;
    for (const size_t place : spec::options_in(*verdict.taken, question)) {
      const spec::Question::Option& option = question.options.at(place);
      reading.chosen.push_back(option.label);
      texts.push_back(option.text.empty() ? option.label : option.text);
    }
    if (!texts.empty()) reading.understood = "Read as: " + join(texts, "; ");
  } else if (!verdict.readings.empty()) {
    const auto [number, scale] = verdict.readings.front();
    reading.understood = "Read as " + question.unit.show(number * scale, 8);
    static const std::regex kTwoWays(R"((^|[^\d.,])[1-9]\d{0,2},\d{3}([^\d.,]|$))");
    if (std::regex_search(reading.text.substr(0, 500), kTwoWays))
      reading.understood +=
          ". A comma here may mark decimals or thousands; write a point, or leave it out.";
  }
}

}  // namespace

std::vector<Field> fields_of(const Assignment& assignment) {
  return fields_in(assignment.spec->keyless.chosen_parts(assignment.options.parts));
}

std::map<std::string, Reading> read_form(const Assignment& assignment, const std::string& file) {
  const spec::Assignment& keyless = assignment.spec->keyless;
  const submission::Answers answers = submission::read_answers(file, checks::form_of(keyless));
  const checks::AnswerSheet sheet(keyless, answers);
  const std::vector<Field> fields = fields_of(assignment);
  const Texts texts = texts_in(answers, fields);
  std::map<std::string, Reading> readings;
  for (const Field& field : fields) {
    Reading& reading = readings[field.id] = {texts.at(field.id)};
    if (reading.text.empty()) continue;
    if (field.kind == Field::Prose) reading.understood = "A marker will read this.";
    if (field.kind == Field::Value && !field.question)
      reading.understood = "Saved as " + reading.text;
    if (field.question) explain(*field.question, sheet.verdict(*field.question), reading);
  }
  return readings;
}

std::string with_answers(const Assignment& assignment, const std::string& file,
                         const Texts& changes) {
  const spec::Assignment& keyless = assignment.spec->keyless;
  if (!fits_the_form(file))
    throw http::Refusal(413, "The answers file is too large for the form. Shorten it under Code.");
  const submission::Answers answers = submission::read_answers(file, checks::form_of(keyless));
  // Answers to parts that this assignment leaves out are kept too.
  std::vector<Field> fields = fields_in(keyless.chosen_parts({}));
  Texts texts = texts_in(answers, fields);
  const std::string leftovers =
      leftovers_of(decode_text(file), file_of(fields, texts), texts, checks::BlankForm(keyless));
  for (const auto& [id, text] : changes) {
    if (!texts.contains(id)) throw http::Refusal(400, "The form has changed. Load the page again.");
    texts[id] = trim(printable(replace_all(text, "\r", ""), SIZE_MAX));
  }
  const std::vector<const spec::Part*> chosen = keyless.chosen_parts(assignment.options.parts);
  std::erase_if(fields, [&](const Field& field) {
    return std::ranges::count(chosen, field.part) == 0 && texts.at(field.id).empty();
  });
  const std::string variant =
      answers.variant.text.empty() ? "" : fmt::format("variant: {}\n", answers.variant.text);
  std::string changed = variant + file_of(fields, texts) + leftovers;
  if (!fits_the_form(changed))
    throw http::Refusal(413, "This answer is too long to be saved. Shorten it.");
  return changed;
}

}  // namespace warpmark::term
