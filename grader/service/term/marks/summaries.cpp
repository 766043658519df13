#include "service/term/marks/summaries.hpp"

#include "support/serial.hpp"
#include "support/text.hpp"

namespace warpmark::term {
namespace {

using nlohmann::json;

constexpr size_t kLongestMessage = 200;

/// The items' statuses are one text, since their number sets the cost of reading.
json summary_of_part(const result::Part& part, const result::PartMark& mark) {
  std::vector<std::string> ids;
  std::string statuses;
  json wrong = json::object();
  for (const result::Item& item : part.items) {
    ids.push_back(item.id);
    statuses += static_cast<char>('0' + static_cast<int>(item.status));
    if (item.status == result::Status::Failed) wrong[item.id] = item.remark;
  }
  json findings = json::array();
  for (const result::Finding& finding : part.findings)
    findings.push_back(json::array({finding.code, printable(finding.message, kLongestMessage),
                                    finding.expected, finding.items}));
  return json::array({part.id, mark.status, join(ids, "\n"), statuses, wrong, findings});
}

}  // namespace

std::string summary_of(const grading::Standing& standing) {
  json parts = json::array();
  for (size_t i = 0; i < standing.result.parts.size(); ++i)
    parts.push_back(summary_of_part(standing.result.parts[i], standing.student.parts.at(i)));
  json figures = json::array();
  for (const auto& [part, figure] : standing.student.figures)
    figures.push_back(json::array(
        {part, figure.id, figure.seconds, figure.ratio, figure.is_measured, figure.device}));
  return to_cbor(json::array({parts, figures, standing.student.pseudonym}));
}

result::Result read_summary(const std::string& summary, result::Student& student) {
  const json all = from_cbor(summary);
  result::Result outline;
  for (const json& each : all.at(0)) {
    result::Part& part = outline.parts.emplace_back(result::Part{each.at(0)});
    student.parts.push_back({each.at(1)});
    const std::vector<std::string> ids = split(each.at(2).get_ref<const std::string&>(), '\n');
    const auto& statuses = each.at(3).get_ref<const std::string&>();
    for (size_t i = 0; i < statuses.size(); ++i) {
      part.items.push_back({.id = ids.at(i),
                            .status = static_cast<result::Status>(statuses[i] - '0'),
                            .remark = each.at(4).value(ids[i], "")});
    }
    for (const json& finding : each.at(5))
      part.findings.push_back({.code = finding.at(0),
                               .message = finding.at(1),
                               .expected = finding.at(2),
                               .items = finding.at(3)});
  }
  for (const json& figure : all.at(1)) {
    student.figures.emplace(figure.at(0), result::Figure{.id = figure.at(1),
                                                         .seconds = figure.at(2),
                                                         .ratio = figure.at(3),
                                                         .is_measured = figure.at(4),
                                                         .device = figure.at(5)});
  }
  student.pseudonym = all.at(2);
  return outline;
}

}  // namespace warpmark::term
