#include <fmt/format.h>

#include <algorithm>

#include "marking/report/class_pages.hpp"
#include "marking/report/markup.hpp"
#include "marking/report/student_view.hpp"
#include "marking/report/wording.hpp"
#include "support/text.hpp"

namespace warpmark::report {
namespace {

using result::Status;
using result::Student;

struct Counts {
  void add(const Student& student) {
    for (const result::PartMark& part : student.parts) ++by_status[part.status];
    tests += student.parts.size();
  }
  size_t tests = 0;
  std::map<Status, size_t> by_status;
};

void open_counted(Markup& xml, const char* tag, const std::string& name, Counts counts) {
  xml.open(tag, {{"name", name},
                 {"tests", std::to_string(counts.tests)},
                 {"failures", std::to_string(counts.by_status[Status::Failed])},
                 {"errors", std::to_string(counts.by_status[Status::NotRun])},
                 {"skipped", std::to_string(counts.by_status[Status::Review])}});
}

void write_property(Markup& xml, const char* name, const std::string& value) {
  xml.empty("property", {{"name", name}, {"value", value}});
}

void write_marks(Markup& xml, Status status, std::optional<double> score, double max_score) {
  write_property(xml, "status", name_of(status));
  if (score) write_property(xml, "score", fmt::format("{}", *score));
  write_property(xml, "max_score", fmt::format("{}", max_score));
}

void write_verdict(Markup& xml, const result::Part& part, Status status) {
  if (status == Status::Passed) return;
  std::vector<std::string> codes;
  std::string body;
  for (const auto* findings : {&part.not_run, &part.reviews, &part.findings}) {
    for (const result::Finding& finding : *findings) {
      if (std::ranges::count(codes, finding.code) == 0) codes.push_back(finding.code);
      body += fmt::format("{}{}{} [{}]\n", place_of(finding), finding.file.empty() ? "" : ": ",
                          finding.message, finding.code);
      for (const auto& [name, text] : evidence_of(finding))
        body += fmt::format("  {}: {}\n", name, text);
    }
  }
  const std::string message = join(codes, ", ");
  if (status == Status::Review) {
    xml.leaf("skipped", {{"message", "for review: " + message}}, body);
  } else {
    xml.leaf(status == Status::Failed ? "failure" : "error",
             {{"message", message}, {"type", name_of(status)}}, body);
  }
}

void write_suite(Markup& xml, const result::ClassResult& marks, const Student& student) {
  Counts counts;
  counts.add(student);
  open_counted(xml, "testsuite", student.id, counts);
  write_property(xml.open("properties"), "name", student.name);
  write_marks(xml, student.status, student.score, marks.max_score);
  xml.close();
  const bool has_findings = counts.by_status[Status::Passed] < counts.tests;
  const result::Result result =
      has_findings ? for_student(marks.result_of(student)) : result::Result();
  for (size_t i = 0; i < marks.parts.size(); ++i) {
    const result::ClassResult::PartHeading& heading = marks.parts[i];
    const result::PartMark& mark = student.parts.at(i);
    xml.open("testcase", {{"classname", fmt::format("{}.{}", marks.assignment, student.id)},
                          {"name", fmt::format("Part {}: {}", heading.id, heading.title)}});
    write_marks(xml.open("properties"), mark.status, mark.score, heading.max_score);
    xml.close();
    const auto part = std::ranges::find(result.parts, heading.id, &result::Part::id);
    write_verdict(xml, part == result.parts.end() ? result::Part() : *part, mark.status);
    xml.close();
  }
  xml.close();
}

}  // namespace

std::string to_junit(const result::ClassResult& marks) {
  Counts counts;
  for (const Student& student : marks.students) counts.add(student);
  Markup xml;
  xml.trusted("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
  open_counted(xml, "testsuites", marks.assignment, counts);
  for (const Student& student : marks.students) write_suite(xml, marks, student);
  return xml.finish();
}

}  // namespace warpmark::report
