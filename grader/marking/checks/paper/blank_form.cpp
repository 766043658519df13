#include "marking/checks/paper/blank_form.hpp"

#include <fmt/format.h>

#include "marking/spec/handout.hpp"
#include "marking/spec/loading.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::checks {
namespace {

std::string handed_out_form(const spec::Assignment& assignment) {
  try {
    return spec::fill_in(assignment.material("student_template") / assignment.answers_file,
                         assignment);
  } catch (const std::runtime_error&) {
    return blank_answers(assignment);
  }
}

}  // namespace

std::string blank_answers(const spec::Assignment& assignment) {
  std::string text;
  const auto ask = [&](const std::string& id, const std::string& title) {
    text += fmt::format("\n# {}\n{}:\n", join(split_words(title), " "), id);
  };
  for (const spec::Part& part : assignment.parts) {
    for (const spec::Question& question : part.questions) ask(question.id, question.title);
    for (const spec::Assumption& assumption : part.assumptions)
      ask(assumption.id, "What you assume");
    for (const spec::Node& check : part.checks) {
      if (!check.find("id") || check.find("files") || spec::judges_runs(check)) continue;
      const std::string& id = check["id"].text();
      ask(check["kind"].text() == "manual" ? id + ".why" : id, check.text_or("title", id));
    }
  }
  return text.empty()
             ? ""
             : "# Write each answer after its colon, and each value with its unit.\n" + text;
}

BlankForm::BlankForm(const spec::Assignment& assignment) {
  const std::string text = handed_out_form(assignment);
  std::string heading;
  for (const std::string& line : split(text, '\n')) {
    const size_t comment = line.find('#');
    if (comment != std::string::npos) comments_.insert(submission::folded(line.substr(comment)));
    const size_t colon = line.find(':');
    if (colon == std::string::npos || colon > comment) continue;
    const std::string key = lower(trim(line.substr(0, colon)));
    if (line.starts_with(' ')) {
      fields_.erase(heading);
      fields_.insert(fmt::format("{}.{}", heading, key));
    } else {
      fields_.insert(heading = key);
    }
  }
}

bool BlankForm::has_comment(std::string_view comment) const {
  return comments_.contains(submission::folded(comment));
}

std::string BlankForm::without_its_comments(const std::string& text) const {
  std::vector<std::string> lines = split(text, '\n');
  for (std::string& line : lines) {
    const size_t comment = line.find('#');
    if (comment != std::string::npos && has_comment(line.substr(comment))) line.erase(comment);
  }
  return join(lines, "\n");
}

}  // namespace warpmark::checks
