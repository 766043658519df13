#include "service/jobs/reports.hpp"

#include <nlohmann/json.hpp>

#include "marking/report/html.hpp"
#include "marking/report/svg.hpp"
#include "marking/report/web_page.hpp"
#include "marking/report/wording.hpp"
#include "support/text.hpp"

namespace warpmark::jobs {
namespace {

using nlohmann::json;

void add_places(const std::vector<result::Finding>& findings, const char* severity, json& places) {
  for (const result::Finding& finding : findings) {
    const std::string message(
        trim(finding.message + " " +
             (finding.code == "build-failed" ? finding.observed : finding.hint)));
    for (const auto& [file, line] :
         {std::pair(finding.file, finding.line), {finding.other_file, finding.other_line}}) {
      if (line > 0)
        places.push_back({{"file", file},
                          {"line", line},
                          {"severity", severity},
                          {"code", finding.code},
                          {"message", message}});
    }
  }
}

std::string packed(const std::string& verdict, result::Status status, report::Markup& page,
                   json places) {
  return json{{"verdict", verdict},
              {"status", name_of(status)},
              {"html", page.finish()},
              {"findings", std::move(places)}}
      .dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace

void drop_commands(result::Result& result) {
  for (result::Part& part : result.parts) {
    for (auto* findings : {&part.findings, &part.reviews, &part.not_run, &part.notes}) {
      for (result::Finding& finding : *findings) finding.reproduce = finding.run = "";
    }
  }
}

void write_self_check(report::Markup& page, result::Result result) {
  drop_commands(result);
  page.leaf("p", {{"class", "note"}}, report::kNoMark);
  for (const result::Part& part : result.parts) report::write_part(page, part, true);
}

std::string report_of(const result::Result& self_check) {
  json places = json::array();
  for (const result::Part& part : self_check.parts) {
    add_places(part.findings, "error", places);
    add_places(part.reviews, "warning", places);
    add_places(part.notes, "info", places);
  }
  report::Markup page;
  write_self_check(page, self_check);
  return packed(report::self_check_text(self_check.parts), self_check.status(), page,
                std::move(places));
}

std::string report_of(const result::RunResult& run) {
  json places = json::array();
  add_places(run.findings, "error", places);
  add_places(run.notes, "info", places);
  report::Markup page;
  report::write_run(page, run);
  return packed(report::verdict_text(run), run.status(), page, std::move(places));
}

std::string report_of(const std::string& verdict, result::Status status,
                      const std::vector<std::string>& remarks,
                      const std::vector<result::Finding>& findings,
                      const std::vector<result::Chart>& charts) {
  json places = json::array();
  add_places(findings, "error", places);
  report::Markup page;
  for (const std::string& remark : remarks) page.leaf("p", {}, remark);
  for (const result::Finding& finding : findings)
    report::write_finding(page, finding, result::Status::Failed);
  page.open("div", {{"class", "figures"}});
  for (const result::Chart& chart : charts)
    page.open("figure").trusted(report::to_svg(chart)).close();
  return packed(verdict, status, page, std::move(places));
}

}  // namespace warpmark::jobs
