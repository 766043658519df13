#include <fmt/format.h>

#include "marking/report/class_pages.hpp"
#include "marking/report/html.hpp"
#include "service/jobs/reports.hpp"
#include "service/site/handlers.hpp"
#include "service/site/page.hpp"
#include "service/term/marks/publishing.hpp"
#include "service/term/marks/summaries.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

/// An answer is part of the mark, so it shows only once it has been published.
void write_regrades(Page& page, const Visit& visit, const result::Result& result) {
  std::vector<std::pair<std::string, std::string>> questions;
  std::string notes;
  for (const result::Part& part : result.parts) {
    questions.emplace_back(part.id, fmt::format("Part {} as a whole", part.id));
    for (const result::Item& item : part.items)
      questions.emplace_back(part.id + "/" + item.id, fmt::format("Part {}, {}", part.id, item.id));
    for (const result::Finding& note : part.notes)
      notes += note.code == "regrade" ? note.message + "\n" : "";
  }
  questions.emplace_back("penalty", "The late penalty");
  page.card("Ask for a regrade");
  for (const gradebook::Regrade& asked :
       visit.term.book(*visit.assignment)
           .regrades_of(visit.assignment->unit_of(visit.person->id)->id)) {
    const bool is_answered = !asked.answer.empty() &&
                             contains(notes, fmt::format("{}: {}\n", asked.question, asked.answer));
    const auto named =
        std::ranges::find(questions, asked.question, &std::pair<std::string, std::string>::first);
    page.div("exchange").leaf("h3", {}, named == questions.end() ? asked.question : named->second);
    page.paragraph(asked.request);
    page.notice(is_answered ? "Answer: " + asked.answer : "This is with the staff.",
                is_answered ? "good" : "open")
        .close();
  }
  page.form(visit.student_path("/regrades"))
      .select("Question", "question", questions)
      .text_area("What do you think was marked wrongly?", "request");
  page.button("Send the request").close().close();
}

}  // namespace

Response marks_page(Visit& visit) {
  std::optional<term::Published> published =
      term::published_for(visit.term, *visit.assignment, visit.person->id);
  const term::Unit* unit = visit.assignment->unit_of(visit.person->id);
  Page page = Page::for_student(visit, "/marks");
  if (!published || !unit) {
    const bool is_out = term::published_at(visit.term, *visit.assignment) != 0;
    const bool has_work = unit && visit.database().number(
                                      "SELECT 1 FROM authors WHERE assignment = ? AND student = ?",
                                      {visit.assignment->scope, visit.person->id}) != 0;
    page.div("card empty")
        .paragraph(!is_out    ? "Marks have not been published yet."
                   : has_work ? "Your mark is not final yet. That costs you nothing."
                              : "You have handed nothing in.");
    return page.reply();
  }
  page.open("section", {{"class", "card"}})
      .leaf("h2", {{"class", "mark"}}, out_of(published->score, published->most));
  page.open("p", {{"class", "faint"}}).text("This is the mark for ");
  page.link(visit.student_path(fmt::format("/receipts/{}", published->attempt)),
            fmt::format("receipt {}", published->attempt))
      .close();
  for (const std::string& sentence : split(published->account, '\n')) {
    if (!sentence.empty()) page.paragraph(sentence);
  }
  jobs::drop_commands(published->result);
  report::write_parts(page.div("report"), published->result.parts);
  page.close().close();
  write_regrades(page, visit, published->result);
  return page.reply();
}

Response ask_regrade(Visit& visit) {
  term::ask_for_regrade(visit.term, *visit.assignment, *visit.person, visit.field("question"),
                        visit.field("request"));
  return visit.go_to(visit.student_path("/marks"), "Your request has gone to the staff.");
}

Response published_leaderboard(Visit& visit) {
  result::ClassResult marks = visit.term.book(*visit.assignment).run_without_class().heading;
  visit.database().run(
      "SELECT summary FROM published WHERE assignment = ? AND pseudonym != '' GROUP BY pseudonym",
      {visit.assignment->scope},
      [&](const Row& row) { term::read_summary(row.text(0), marks.students.emplace_back()); });
  const std::string own =
      visit.database().text("SELECT pseudonym FROM published WHERE assignment = ? AND student = ?",
                            {visit.assignment->scope, visit.person->id});
  Page page = Page::for_student(visit, "/leaderboard");
  page.div("card").paragraph(own.empty()
                                 ? "Only right programs are ranked, once their marks are published."
                                 : fmt::format("Only right programs are ranked. You are {}.", own));
  report::write_leaderboards(page.div("report"), marks);
  return page.reply();
}

}  // namespace warpmark::site
