#include "marking/checks/script_evidence.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "marking/checks/incidents.hpp"
#include "marking/checks/kernel_totals.hpp"
#include "marking/checks/remarks.hpp"
#include "marking/checks/reported.hpp"
#include "marking/checks/run_figures.hpp"

namespace warpmark::checks {
namespace {

using Json = nlohmann::json;

constexpr size_t kMostListedLaunches = 10'000;

Json json_of(const spec::Node& node) {
  if (!node.is_map() && !node.is_list()) return node.is_empty() ? Json() : Json(node.text());
  Json json = node.is_map() ? Json::object() : Json::array();
  for (const spec::Node& child : node.children())
    (node.is_map() ? json[child.key()] : json.emplace_back()) = json_of(child);
  return json;
}

class EvidenceWriter {
 public:
  explicit EvidenceWriter(Script& script) : script_(script) {}

  std::string add_file(const fs::path& name, Bytes content) {
    script_.evidence_files[name] = std::move(content);
    return Script::kEvidenceFolder / name;
  }

  Json of_case(const Trial& trial, const fs::path& folder) {
    const spec::Case& test_case = trial.test_case;
    Json json = of_run(trial.run, folder / "outputs");
    json["name"] = test_case.name;
    json["hidden"] = test_case.is_hidden;
    json["timed"] = trial.is_timed;
    json["arguments"] = trial.arguments;
    json["arguments"].update(Json(test_case.texts));
    json["inputs"] = of_files(test_case.inputs, folder / "inputs");
    json["expected"] = of_files(test_case.expected, folder / "expected");
    json["stdin"] = test_case.input_file.path.empty()
                        ? add_file(folder / "stdin", Bytes(test_case.standard_input))
                        : add_file(folder / "stdin", Bytes::of_file(test_case.input_file.path));
    json["reference"] = trial.reference ? of_run(*trial.reference, folder / "reference") : Json();
    return json;
  }

 private:
  Json of_files(const std::vector<plan::CaseFile>& files, const fs::path& folder) {
    Json json = Json::object();
    for (const plan::CaseFile& file : files)
      json[file.name] = add_file(folder / file.name, Bytes::of_file(file.path));
    return json;
  }

  static Json launches_of(const trace::Trace& trace) {
    Json launches = Json::array();
    for (const trace::Call& call : trace.calls) {
      if (call.launch < 0 || call.error != 0 || launches.size() == kMostListedLaunches) continue;
      const trace::Launch& launch = trace.launches[call.launch];
      launches.push_back({{"kernel", launch.kernel},
                          {"grid", launch.grid},
                          {"block", launch.block},
                          {"start", call.start},
                          {"end", call.end},
                          {"file", launch.where.file},
                          {"line", launch.where.line}});
    }
    return launches;
  }

  static Json list_of(const std::vector<Incident>& incidents) {
    Json list = Json::array();
    for (const Incident& incident : incidents) {
      list.push_back({{"code", incident.code},
                      {"message", incident.message},
                      {"file", incident.where.file},
                      {"line", incident.where.line}});
    }
    return list;
  }

  Json of_run(const evidence::Run& run, const fs::path& folder) {
    Json json{
        {"exit_status", run.outcome.ending == Ending::Exited ? Json(run.outcome.status) : Json()},
        {"stdout", run.outcome.output},
        {"stderr", run.outcome.errors},
        {"outputs", Json::object()},
        {"reported", Json::object()},
        {"findings", list_of(incidents_of(run))},
        {"notes", list_of(remarks_on(run))},
        {"launches", launches_of(run.trace)},
        {"figures", Json()}};
    for (const auto& [name, content] : run.outputs)
      json["outputs"][name] = add_file(folder / name, content);
    for (const auto& [name, values] : reported_values(run)) {
      Json& numbers = json["reported"][name] = Json::array();
      for (size_t i = 0; i < values.size(); ++i)
        numbers.push_back(values.is_whole() ? Json::parse(values.text(i)) : Json(values[i]));
    }
    if (has_counters(run)) {
      for (const auto& [name, figure] : figures_of(run)) json["figures"][name] = figure.value;
    }
    return json;
  }

  Script& script_;
};

}  // namespace

void add_evidence(const Setup& setup, const Evidence& evidence, const std::vector<Trial>& trials,
                  Script& script) {
  const spec::Node& node = setup.node;
  Json json{{"format", kScriptFormat},
            {"assignment", evidence.assignment.name},
            {"part", evidence.part.id},
            {"credits", node.find("credits") ? Json(node["credits"].number()) : Json()},
            {"settings", node.find("settings") ? json_of(node["settings"]) : Json::object()},
            {"constants", Json::object()},
            {"answers", Json::object()},
            {"submission", Json::object()},
            {"cases", Json::array()}};
  for (const auto& [name, value] : evidence.assignment.bindings) {
    if (const auto* quantity = std::get_if<models::Quantity>(&value))
      json["constants"][name] = quantity->value;
  }
  for (const auto& [id, answer] : evidence.sheet.answers().values)
    json["answers"][id] = answer.text;
  EvidenceWriter writer(script);
  for (const fs::path& file : evidence.submission.files)
    json["submission"][file.string()] =
        writer.add_file("submission" / file, Bytes::of_file(evidence.submission.root / file));
  for (const Trial& trial : trials)
    json["cases"].push_back(writer.of_case(trial, fmt::format("cases/{}", json["cases"].size())));
  script.input = json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace warpmark::checks
