#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "marking/report/class_pages.hpp"
#include "marking/report/class_statistics.hpp"
#include "marking/report/web_page.hpp"
#include "support/text.hpp"

namespace warpmark::report {
namespace {

using result::ClassResult;
using result::Status;
using result::Student;

constexpr size_t kMostFindings = 15;
constexpr size_t kLongestOpenList = 60;

Markup& open_section(Markup& page, const char* id, const char* title) {
  return page.open("section", {{"id", id}}).leaf("h2", {}, title);
}

Markup& number(Markup& page, const std::string& text) {
  return page.leaf("td", {{"class", "number"}}, text);
}

/// A leading # marks the heading of a numeric column.
void open_table(Markup& page, const std::vector<std::string>& headings) {
  page.open("div", {{"class", "wide"}, {"tabindex", "0"}}).open("table").open("thead").open("tr");
  for (const std::string& heading : headings) {
    if (heading.starts_with('#')) {
      page.leaf("th", {{"class", "number"}}, heading.substr(1));
    } else {
      page.leaf("th", {}, heading);
    }
  }
  page.close().close();
}

Markup& close_table(Markup& page) { return page.close().close(); }

void open_list(Markup& page, size_t students) {
  if (students > kLongestOpenList) {
    page.open("details");
  } else {
    page.open("details", {{"open", ""}});
  }
  page.leaf("summary", {}, counted(students, "student"));
}

void write_summary(Markup& page, const ClassResult& marks, const ClassStatistics& statistics) {
  const auto tile = [&](const char* target, Status status, const char* name,
                        const std::string& text) {
    page.open("a", {{"href", target}, {"class", name_of(status)}})
        .text(name)
        .leaf("span", {{"class", "score"}}, text)
        .close();
  };
  const std::vector<double>& scores = statistics.scores;
  page.open("nav");
  tile("#students", Status::Passed, "Final marks",
       fmt::format("{} of {}", scores.size(), marks.students.size()));
  if (!statistics.open_matters.empty())
    tile("#undecided", Status::Review, "Undecided", std::to_string(statistics.open_matters.size()));
  if (!marks.missing.empty())
    tile("#missing", Status::Failed, "Not handed in", std::to_string(marks.missing.size()));
  if (!scores.empty()) {
    const auto out_of = [&](double score) {
      return fmt::format("{:g} / {:g}", std::round(score * 10) / 10, marks.max_score);
    };
    tile("#distribution", Status::Passed, "Median",
         out_of((scores[scores.size() / 2] + scores[(scores.size() - 1) / 2]) / 2));
    tile("#distribution", Status::Passed, "Mean",
         out_of(std::reduce(scores.begin(), scores.end()) / static_cast<double>(scores.size())));
  }
  page.close();
}

void write_distribution(Markup& page, const std::vector<double>& scores, double max_score) {
  open_section(page, "distribution", "Distribution");
  if (scores.empty() || max_score <= 0)
    return void(page.leaf("p", {}, "No mark is final yet.").close());
  // There is one bin for each tenth of the maximum, and one for full marks.
  std::array<size_t, 11> counts{};
  for (const double score : scores)
    ++counts.at(static_cast<size_t>(std::clamp(score / max_score * 10 + 1e-9, 0.0, 10.0)));
  const auto most = static_cast<double>(std::ranges::max(counts));
  page.open("div", {{"class", "histogram"}});
  for (size_t bin = 0; bin < counts.size(); ++bin) {
    const double height = 10 * static_cast<double>(counts.at(bin)) / most;
    page.open("div").leaf("b", {}, std::to_string(counts.at(bin)));
    page.leaf("i", {{"style", fmt::format("height: {:.2f}rem", height)}}, "");
    page.leaf("span", {},
              fmt::format("{:g}{}", max_score * static_cast<double>(bin) / 10,
                          bin + 1 < counts.size() ? "+" : ""))
        .close();
  }
  page.close().leaf("p", {{"class", "note"}},
                    "Students by final mark. Undecided marks are left out.");
  page.close();
}

void write_rates(Markup& page, const ClassResult& marks, const std::vector<PassRate>& rates) {
  open_section(page, "questions", "Pass rates");
  open_table(page, {"Question", "", "#Pass rate", "#Passed", "#Failed", "#Undecided"});
  for (const PassRate& rate : rates) {
    const auto part = std::ranges::find(marks.parts, rate.part, &ClassResult::PartHeading::id);
    page.open("tr", {{"class", rate.item.empty() ? "part" : "item"}});
    page.leaf("td", {},
              rate.item.empty() ? fmt::format("Part {}: {}", part->id, part->title) : rate.item);
    const size_t decided = rate.passed + rate.failed;
    page.open("td", {{"class", "bar"}});
    if (decided == 0) {
      number(page.close(), "–");
    } else {
      const size_t percent = 100 * rate.passed / decided;
      page.open("span").leaf("i", {{"style", fmt::format("width: {}%", percent)}}, "").close();
      number(page.close(), fmt::format("{} %", percent));
    }
    for (const size_t students : {rate.passed, rate.failed, rate.undecided})
      number(page, std::to_string(students));
    page.close();
  }
  close_table(page).close();
}

void write_wrong_values(Markup& page, const std::vector<PassRate>& rates) {
  constexpr size_t kMostRows = 20;
  std::vector<std::pair<const PassRate*, const WrongValue*>> rows;
  for (const PassRate& rate : rates) {
    for (const WrongValue& value : rate.wrong_values) rows.emplace_back(&rate, &value);
  }
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) {
    return std::pair(row.second->casts_doubt, row.second->students);
  });
  rows.resize(std::min(rows.size(), kMostRows));
  open_section(page, "wrong-values", "Commonest wrong values");
  if (rows.empty())
    return void(page.leaf("p", {}, "No two students gave the same wrong value.").close());
  open_table(page, {"Question", "Given", "Expected", "#Students", "#Passed", "Finding"});
  for (const auto& [rate, value] : rows) {
    page.open("tr").leaf("td", {}, rate->item).leaf("td", {}, value->value);
    page.leaf("td", {}, value->expected);
    number(number(page, std::to_string(value->students)), std::to_string(rate->passed));
    page.open("td").leaf("code", {}, value->code);
    if (value->casts_doubt) page.leaf("strong", {{"class", "doubt"}}, "check the key");
    page.close().close();
  }
  close_table(page).leaf("p", {{"class", "note"}},
                         "Values within 1 % count as one. Where at least three students agree, and "
                         "half as many as passed, the key or the question may be at fault.");
  page.close();
}

void write_findings(Markup& page, const std::vector<CommonFinding>& findings) {
  open_section(page, "findings", "Commonest findings");
  if (findings.empty()) return void(page.leaf("p", {}, "There are none.").close());
  open_table(page, {"Part", "Finding", "#Students", "Most often as"});
  for (size_t i = 0; i < std::min(findings.size(), kMostFindings); ++i) {
    const CommonFinding& finding = findings[i];
    page.open("tr").leaf("td", {}, finding.part).open("td").leaf("code", {}, finding.code).close();
    number(page, std::to_string(finding.students)).leaf("td", {}, finding.message).close();
  }
  close_table(page).close();
}

void open_row(Markup& page, const Student& student) {
  page.open("tr").open("td");
  page.leaf("a", {{"href", fmt::format("feedback/{}.html", student.file_stem)}}, student.id)
      .close();
  page.leaf("td", {}, student.name);
}

void write_mark(Markup& page, Status status, std::optional<double> score) {
  page.leaf("td", {{"class", fmt::format("score {}", name_of(status))}},
            score ? fmt::format("{:g}", *score) : name_of(status));
}

void write_undecided(Markup& page, const ClassResult& marks, const ClassStatistics& statistics) {
  if (statistics.open_matters.empty()) return;
  open_list(open_section(page, "undecided", "Undecided"), statistics.open_matters.size());
  open_table(page, {"Id", "Name", "#Status", "First matter"});
  for (const Student& student : marks.students) {
    if (student.score) continue;
    open_row(page, student);
    write_mark(page, student.status, student.score);
    page.leaf("td", {}, statistics.open_matters.at(student.id)).close();
  }
  close_table(page).close().close();
}

void write_missing(Markup& page, const std::vector<result::Person>& missing) {
  if (missing.empty()) return;
  open_list(open_section(page, "missing", "Not handed in"), missing.size());
  open_table(page, {"Id", "Name"});
  for (const result::Person& person : missing)
    page.open("tr").leaf("td", {}, person.id).leaf("td", {}, person.name).close();
  close_table(page).close().close();
}

void write_students(Markup& page, const ClassResult& marks) {
  open_list(open_section(page, "students", "Students"), marks.students.size());
  const bool has_penalties = std::ranges::any_of(
      marks.students, [](const Student& student) { return student.penalty > 0; });
  std::vector<std::string> headings{"Id", "Name"};
  for (const ClassResult::PartHeading& part : marks.parts) headings.push_back("#Part " + part.id);
  if (has_penalties) headings.emplace_back("#Penalty");
  headings.emplace_back("#Mark");
  open_table(page, headings);
  for (const Student& student : marks.students) {
    open_row(page, student);
    for (const result::PartMark& part : student.parts) write_mark(page, part.status, part.score);
    if (has_penalties)
      number(page, student.penalty > 0 ? fmt::format("−{:g}", student.penalty) : "");
    write_mark(page, student.status, student.score);
    page.close();
  }
  close_table(page).close().close();
}

}  // namespace

std::string class_page(const ClassResult& marks) {
  const ClassStatistics statistics = statistics_of(marks);
  Markup page = begin_page(fmt::format("{}: the class", marks.assignment));
  page.open("main", {{"class", "class"}}).leaf("h1", {}, marks.title);
  page.leaf("p", {{"class", "note"}},
            fmt::format("{} · for instructors: this page names every student{}", marks.assignment,
                        marks.quick ? " · marked with --quick" : ""));
  write_summary(page, marks, statistics);
  write_distribution(page, statistics.scores, marks.max_score);
  write_wrong_values(page, statistics.rates);
  write_findings(page, statistics.findings);
  write_rates(page, marks, statistics.rates);
  write_undecided(page, marks, statistics);
  write_missing(page, marks.missing);
  write_students(page, marks);
  return page.finish();
}

}  // namespace warpmark::report
