#include <fmt/format.h>

#include "service/site/handlers.hpp"
#include "service/site/student/handout.hpp"
#include "service/term/work/answer_form.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

using spec::Question;
using term::Field;
using term::Reading;

std::string how_to_answer(const Field& field) {
  if (!field.question) return "";
  const Question& question = *field.question;
  if (question.kind == Question::Quantity)
    return question.unit.name.empty() ? "A number"
                                      : "A number with a unit, such as " + question.unit.name;
  if (question.kind == Question::Sequence)
    return question.rows.empty()
               ? "Entries with commas between"
               : "In this order, with commas between: " + join(question.rows, ", ");
  return fmt::format("One row a line{}{}",
                     question.rows.empty() ? "" : ", for " + join(question.rows, ", "),
                     question.columns.empty() ? "" : ". Columns: " + join(question.columns, ", "));
}

void write_label(Page& page, const char* tag, const Field& field, const std::string& control) {
  page.open(tag, {{control.empty() ? nullptr : "for", control}})
      .leaf("b", {}, replace_all(field.id, ".why", ""))
      .text(" " + field.title)
      .close();
}

void write_choice(Page& page, const Field& field, const Reading& reading, const std::string& id) {
  page.open("fieldset", {{"aria-describedby", id + "-read"}});
  write_label(page, "legend", field, "");
  const auto option = [&](const std::string& label, const std::string& words, bool is_chosen) {
    page.open("label", {{"class", "tick"}});
    page.empty("input", {{"type", field.question->several ? "checkbox" : "radio"},
                         {"name", id},
                         {"value", label},
                         {is_chosen ? "checked" : nullptr, ""}});
    page.text(words).close();
  };
  for (const auto& [label, words] : field.question->options)
    option(label, words.empty() ? label : words, std::ranges::count(reading.chosen, label) > 0);
  if (field.question->several)
    option("none", "None of these",
           reading.is_clear && !reading.text.empty() && reading.chosen.empty());
  page.close();
}

void write_field(Page& page, const Field& field, const Reading& reading, const std::string& id) {
  const bool is_folded = field.kind == Field::Reason;
  page.open(is_folded ? "details" : "div",
            {{"class", "answer"},
             {"data-field", field.id},
             {is_folded && !reading.text.empty() ? "open" : nullptr, ""}});
  if (field.question && field.question->kind == Question::Choice) {
    write_choice(page, field, reading, id);
  } else if (is_folded) {
    const std::string label = "Your reasoning for " + replace_all(field.id, ".why", "");
    page.leaf("summary", {}, label + " (optional)")
        .leaf("textarea", {{"id", id}, {"rows", 3}, {"aria-label", label}}, "\n" + reading.text);
  } else {
    write_label(page, "label", field, id);
    const bool is_long =
        field.kind == Field::Prose || (field.question && field.question->kind == Question::Table);
    page.leaf("textarea",
              {{"id", id},
               {"rows", is_long ? "5" : "1"},
               {"aria-describedby", id + "-read"},
               {"autocapitalize", "off"},
               {"spellcheck", field.kind == Field::Prose ? "true" : "false"}},
              "\n" + reading.text);
  }
  const std::string advice =
      field.question && field.question->kind == Question::Choice ? "" : how_to_answer(field);
  page.leaf("small",
            {{"id", id + "-read"},
             {"aria-live", "polite"},
             {"data-advice", advice},
             {"class", reading.text.empty() ? ""
                       : reading.is_clear   ? "clear"
                                            : "unclear"}},
            reading.text.empty() ? advice : reading.understood);
  page.close();
}

}  // namespace

Response answers_page(Visit& visit) {
  const Assignment& assignment = *visit.assignment;
  term::Workspace workspace(visit.term, assignment, *visit.person);
  const auto file = workspace.file(assignment.spec->keyless.answers_file);
  const auto readings = term::read_form(assignment, file ? workspace.content_of(file->number) : "");
  Page page = Page::for_student(visit, "/answers", Page::Wide);
  page.div("beside").open("div", {{"id", "answers"}});
  page.paragraph(fmt::format("Answers are saved as you type, into {}. Each field says how it was "
                             "read, which is not whether it is right.",
                             assignment.spec->keyless.answers_file),
                 "faint");
  const spec::Part* part = nullptr;
  int number = 0;
  for (const Field& field : term::fields_of(assignment)) {
    if (part && part != field.part) page.close();
    if (std::exchange(part, field.part) != field.part)
      page.card(fmt::format("Part {}: {}", part->id, part->title));
    write_field(page, field, readings.at(field.id), fmt::format("field-{}", ++number));
  }
  if (part) page.close();
  page.div("actions")
      .link(visit.student_path("/code?start=check"), "Check my work", "button")
      .link(visit.student_path("/hand-in"), "Go on to hand in", "button primary");
  page.close().close();
  write_handout(page, visit);
  return page.reply();
}

}  // namespace warpmark::site
