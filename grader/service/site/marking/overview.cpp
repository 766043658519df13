#include <fmt/format.h>
#include <fmt/ranges.h>

#include "marking/report/class_pages.hpp"
#include "marking/report/class_statistics.hpp"
#include "service/site/handlers.hpp"
#include "service/site/marking/work.hpp"
#include "service/term/marks/publishing.hpp"
#include "service/term/marks/summaries.hpp"
#include "service/term/queue.hpp"
#include "support/text.hpp"

namespace warpmark::site {
namespace {

constexpr size_t kBins = 10;
constexpr size_t kMostFindings = 10;

struct Counts {
  int64_t handed_in = 0;
  int64_t missing = 0;
  int64_t waiting = 0;
  int64_t decided = 0;
  int64_t open = 0;
};

Counts counts_of(const Visit& visit, const Assignment& assignment) {
  Counts counts;
  term::Database& database = visit.database();
  database.run(
      "SELECT count(*), sum(status = 'waiting'), count(score) FROM standings WHERE assignment = ?",
      {assignment.scope}, [&](const Row& row) {
        counts = {row.number(0), 0, row.number(1), row.number(2)};
      });
  counts.missing = assignment.spec
                       ? static_cast<int64_t>(assignment.units.size()) - counts.handed_in
                       : database.number("SELECT count(*) FROM missing WHERE assignment = ''");
  counts.open =
      database.number("SELECT count(*) FROM matters WHERE assignment = ?", {assignment.scope});
  return counts;
}

/// Summaries are read one at a time, as the statistics ask for them.
report::ClassStatistics statistics_for(const Visit& visit, result::ClassResult& marks) {
  std::vector<std::string> summaries;
  visit.database().run(
      "SELECT score, summary FROM standings JOIN summaries USING (assignment, hand_in) WHERE "
      "assignment = ?",
      {visit.assignment->scope}, [&](const Row& row) {
        result::Student& student = marks.students.emplace_back();
        if (row.number_or_null(0)) student.score = Credits{row.number(0)}.value();
        summaries.push_back(row.text(1));
      });
  marks.result_of = [&](const result::Student& student) {
    const auto index = static_cast<size_t>(&student - marks.students.data());
    result::Result outline = term::read_summary(summaries[index], marks.students[index]);
    marks.students[index].parts.resize(marks.parts.size());
    return outline;
  };
  return report::statistics_of(marks);
}

void write_tile(Page& page, int64_t count, const char* label, const std::string& address) {
  page.open("a", {{"href", address}, {"class", "card tile"}})
      .leaf("b", {}, std::to_string(count))
      .leaf("span", {}, label)
      .close();
}

void write_distribution(Page& page, const std::vector<double>& scores, double most) {
  if (scores.empty() || most <= 0) return;
  std::array<size_t, kBins> bins{};
  for (const double score : scores)
    ++bins.at(std::min(static_cast<size_t>(score / most * kBins + 1e-9), kBins - 1));
  const double median = (scores[scores.size() / 2] + scores[(scores.size() - 1) / 2]) / 2;
  page.card("Final marks")
      .paragraph(fmt::format("The median is {:g} of {:g}. Marks range from {:g} to {:g}.", median,
                             most, scores.front(), scores.back()),
                 "faint");
  page.open("svg", {{"viewBox", "0 0 600 170"},
                    {"class", "histogram"},
                    {"role", "img"},
                    {"aria-label", fmt::format("Hand-ins in each tenth of the credits: {}",
                                               fmt::join(bins, ", "))}});
  for (size_t i = 0; i < kBins; ++i) {
    const double left = 60.0 * static_cast<double>(i);
    const double height =
        120.0 * static_cast<double>(bins.at(i)) / static_cast<double>(std::ranges::max(bins));
    page.empty(
        "rect",
        {{"x", left + 3}, {"y", 144 - height}, {"width", 54}, {"height", height + 1}, {"rx", 2}});
    if (bins.at(i) > 0)
      page.leaf("text", {{"x", left + 30}, {"y", 138 - height}}, std::to_string(bins.at(i)));
    page.leaf("text", {{"x", left + 30}, {"y", 164}, {"class", "faint"}},
              fmt::format("{}%+", 10 * i));
  }
  page.close().close();
}

void write_doubted_keys(Page& page, const std::vector<report::PassRate>& rates) {
  for (const report::PassRate& rate : rates) {
    for (const report::WrongValue& wrong : rate.wrong_values) {
      if (!wrong.casts_doubt) continue;
      page.notice(fmt::format("Check the key of {}: {} answered {}, and {} agree with the key{}.",
                              rate.item, wrong.students, wrong.value, rate.passed,
                              wrong.expected.empty() ? "" : ", " + wrong.expected),
                  "open");
    }
  }
}

void write_statistics(Page& page, const report::ClassStatistics& statistics) {
  if (!statistics.findings.empty()) {
    page.card("Commonest findings").table({"Part", "Finding", "#Hand-ins", "For example"});
    for (size_t i = 0; i < std::min(statistics.findings.size(), kMostFindings); ++i) {
      const report::CommonFinding& finding = statistics.findings[i];
      page.open("tr");
      page.cell(finding.part).open("td").leaf("code", {}, finding.code).close();
      page.number(std::to_string(finding.students)).cell(finding.message).close();
    }
    page.end_table().close();
  }
  page.card("Parts and questions").table({"Question", "Full marks", "#Right", "#Wrong", "#Open"});
  for (const report::PassRate& rate : statistics.rates) {
    const std::string name = rate.item.empty() ? "Part " + rate.part : rate.item;
    page.open("tr", {{"class", rate.item.empty() ? "sum" : ""}});
    page.cell(name).open("td");
    page.leaf("progress",
              {{"value", std::to_string(rate.passed)},
               {"max",
                std::to_string(std::max<size_t>(rate.passed + rate.failed + rate.undecided, 1))},
               {"aria-label", "Full marks in " + name}},
              "")
        .close();
    page.number(std::to_string(rate.passed))
        .number(std::to_string(rate.failed))
        .number(std::to_string(rate.undecided))
        .close();
  }
  page.end_table().close();
}

void write_queue(Page& page, const Visit& visit) {
  if (visit.course->is_graded_folder) return;
  page.card("Jobs");
  visit.database().run(
      "SELECT sum(state = 'running'), sum(state = 'queued' AND lane = 0), sum(state = 'queued' AND "
      "lane > 0) FROM jobs WHERE state IN ('queued', 'running')",
      {}, [&](const Row& row) {
        page.paragraph(
            fmt::format("{} running. Waiting: {} of students' runs and checks, and {} for marking.",
                        row.number(0), row.number(1), row.number(2)));
      });
  const std::vector<term::Job> failed = term::failed_jobs(visit.term);
  if (!failed.empty()) {
    page.table({"Failed job", "Assignment", "For", "Cause"});
    for (const term::Job& job : failed) {
      page.open("tr");
      page.cell(job.kind).cell(job.assignment).cell(job.owner).cell(job.error).close();
    }
    page.end_table();
  }
  if (visit.is_instructor() &&
      (!failed.empty() ||
       visit.database().number("SELECT 1 FROM standings WHERE status = 'not-run' LIMIT 1") != 0))
    page.action("/course/jobs", "Try the work again that was not run");
  page.close();
}

}  // namespace

Response overview_page(Visit& visit) {
  term::catch_up(visit.term);
  result::ClassResult marks = visit.term.book(*visit.assignment).run_without_class().heading;
  const report::ClassStatistics statistics = statistics_for(visit, marks);
  const Counts counts = counts_of(visit, *visit.assignment);
  Page page = Page::for_staff(visit, "");
  if (term::trial_of(visit.term, *visit.assignment).is_under_way)
    page.notice(
        "The spec has changed. Marks follow the earlier one until an instructor applies it under "
        "Spec.",
        "open");
  page.div("tiles");
  write_tile(page, counts.handed_in, "handed in", visit.staff_path("/students"));
  write_tile(page, counts.missing, "not handed in", visit.staff_path("/students?only=missing"));
  write_tile(page, counts.waiting, "being marked", visit.staff_path("/students"));
  write_tile(page, counts.open, "open decisions", visit.staff_path("/questions"));
  write_tile(page, counts.decided, "final marks", visit.staff_path("/students"));
  page.close();
  write_doubted_keys(page, statistics.rates);
  write_distribution(page, statistics.scores, marks.max_score);
  if (!marks.students.empty()) write_statistics(page, statistics);
  write_queue(page, visit);
  return page.reply();
}

Response live_leaderboard(Visit& visit) {
  term::catch_up(visit.term);
  result::ClassResult marks = visit.term.book(*visit.assignment).run_without_class().heading;
  visit.database().run(
      "SELECT summary FROM summaries WHERE assignment = ?", {visit.assignment->scope},
      [&](const Row& row) { term::read_summary(row.text(0), marks.students.emplace_back()); });
  Page page = Page::for_staff(visit, "/leaderboard");
  page.paragraph("Only right programs are ranked. Students see the published figures.");
  report::write_leaderboards(page.div("report"), marks);
  return page.reply();
}

Response staff_home_page(Visit& visit) {
  Page page(visit, "Assignments");
  page.div("title").leaf("h1", {}, "Assignments");
  if (visit.is_instructor() && !visit.course->is_graded_folder)
    page.link("/course/settings#add", "Add an assignment", "button");
  page.link("/api/grades.csv", "Download grades.csv", "button")
      .close()
      .open("ul", {{"class", "assignments"}});
  for (const Assignment& assignment : visit.course->assignments) {
    const Counts counts = counts_of(visit, assignment);
    page.open("li", {{"class", "card"}}).open("div").open("h2");
    page.link("/staff/" + assignment.name, assignment.title)
        .close()
        .open("p", {{"class", "faint"}})
        .text(assignment.name + " · ");
    if (assignment.policy->due) {
      page.text("due ");
      page.time(*assignment.policy->due).text("· ");
    }
    page.text(
            fmt::format("{} of {} handed in", counts.handed_in, counts.handed_in + counts.missing))
        .close()
        .close();
    if (!assignment.is_open(term::now())) page.badge("Not open yet");
    if (counts.open > 0) page.badge(fmt::format("{} to decide", counts.open), "open");
    if (term::published_at(visit.term, assignment) != 0) page.badge("Published", "good");
    page.close();
  }
  page.close();
  write_queue(page, visit);
  return page.reply();
}

Response retry_jobs(Visit& visit) {
  term::retry_unmarked(visit.term);
  return visit.go_to("/", "The work is queued again.");
}

}  // namespace warpmark::site
