#include "marking/report/json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "marking/report/profile_wording.hpp"

namespace warpmark::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;
constexpr size_t kMostLaunchesWithLines = 500;

/// Whole credits are written as 30, not 30.0.
Json credits(double value) {
  return value == std::round(value) ? Json(std::llround(value)) : Json(value);
}

Json list_of(const std::vector<result::Finding>& findings) {
  Json list = Json::array();
  for (const result::Finding& finding : findings) {
    Json& entry = list.emplace_back(Json{{"code", finding.code}, {"message", finding.message}});
    entry["file"] = finding.file.empty() ? Json() : Json(finding.file);
    entry["line"] = finding.line == 0 ? Json() : Json(finding.line);
    if (finding.other_line > 0)
      entry["other"] = {{"file", finding.other_file},
                        {"line", finding.other_line},
                        {"source", finding.other_source}};
    if (finding.credits > 0) entry["credits"] = credits(finding.credits);
    const std::initializer_list<std::pair<const char*, const std::string&>> texts{
        {"source", finding.source},
        {"expected", finding.expected},
        {"observed", finding.observed},
        {"hint", finding.hint},
        {"reproduce", finding.reproduce},
        {"run", finding.run},
        {"follows_from", finding.follows_from}};
    for (const auto& [name, text] : texts) {
      if (!text.empty()) entry[name] = text;
    }
    if (!finding.map.empty()) entry["map"] = finding.map;
  }
  return list;
}

template <class Marked>
void add_marks(Json& json, const Marked& marked, double max_score) {
  json["status"] = name_of(marked.status());
  json["score"] = credits(marked.score());
  json["max_score"] = credits(max_score);
  json["pending"] = credits(marked.pending());
}

void drop_marks(Json& json) {
  for (const char* field : {"score", "max_score", "pending"}) {
    if (json.contains(field)) json[field] = nullptr;
  }
  for (const char* list : {"parts", "items"}) {
    if (json.contains(list)) std::for_each(json[list].begin(), json[list].end(), drop_marks);
  }
}

Json json_of(const result::Part& part) {
  Json json{{"id", part.id}, {"title", part.title}};
  add_marks(json, part, part.max_score);
  json["findings"] = list_of(part.findings);
  json["notes"] = list_of(part.notes);
  json["review"] = list_of(part.reviews);
  json["not_run"] = list_of(part.not_run);
  json["items"] = Json::array();
  for (const result::Item& item : part.items) {
    json["items"].push_back({{"id", item.id},
                             {"status", name_of(item.status)},
                             {"score", credits(item.score)},
                             {"max_score", credits(item.max_score)},
                             {"understood", item.remark},
                             {"why", item.why}});
  }
  for (const result::Figure& figure : part.figures) {
    json["figures"].push_back({{"id", figure.id},
                               {"seconds", figure.seconds},
                               {"ratio", figure.ratio > 0 ? Json(figure.ratio) : Json()},
                               {"rate", figure.rate > 0 ? Json(figure.rate) : Json()},
                               {"source", figure.is_measured ? "measured" : "modelled"},
                               {"device", figure.device},
                               {"text", figure.text}});
  }
  return json;
}

void add_counters(Json& json, const trace::Counters& counters) {
  const std::array<std::pair<std::string, const trace::Traffic&>, 3> kinds{
      {{"global_load_", counters.loads},
       {"global_store_", counters.stores},
       {"global_atomic_", counters.atomics}}};
  for (const auto& [kind, traffic] : kinds) {
    json[kind + "sectors"] = traffic.sectors;
    json[kind + "ideal_sectors"] = traffic.ideal_sectors;
    json[kind + "requests"] = traffic.requests;
  }
  json["shared_bank_conflicts"] = counters.bank_conflicts;
  json["shared_requests"] = counters.shared_requests;
  json["instructions"] = counters.instructions;
  json["thread_instructions"] = counters.thread_instructions;
  json["branches"] = counters.branches;
  json["divergent_branches"] = counters.divergent_branches;
}

Json json_of(const result::Launch& launch, const trace::Profile& profile, bool is_measured,
             bool with_lines) {
  Json json{{"kernel", launch.kernel},
            {"grid", launch.grid},
            {"block", launch.block},
            {"seconds", launch.seconds}};
  if (is_measured && profile.seconds == 0) return json;
  if (is_measured) json["simulated_seconds"] = profile.seconds;
  add_counters(json, profile.counters);
  json["bound"] = id_of(profile.bound);
  json["occupancy"] = profile.occupancy.reached;
  json["occupancy_limit"] = id_of(profile.occupancy.limit);
  json["registers"] = profile.occupancy.registers;
  json["shared_bytes"] = profile.occupancy.shared_bytes;
  json["flops"] = profile.single_flops + profile.double_flops;
  json["l2_bytes"] = std::round(profile.l2_bytes);
  json["dram_bytes"] = std::round(profile.dram_bytes);
  if (!with_lines) return json;
  for (const trace::LineProfile& line : profile.lines) {
    add_counters(
        json["lines"].emplace_back(Json{{"file", line.where.file}, {"line", line.where.line}}),
        line.counters);
  }
  return json;
}

Json json_of(const result::Result& result) {
  Json json{{"format", kFormat}, {"assignment", result.assignment}};
  add_marks(json, result, result.max_score());
  json["quick"] = result.quick;
  json["seed"] = result.seed;
  json["parts"] = Json::array();
  for (const result::Part& part : result.parts) json["parts"].push_back(json_of(part));
  return json;
}

std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string to_json(const result::Result& result) {
  Json json = json_of(result);
  if (result.is_self_check) {
    json["self_check"] = true;
    drop_marks(json);
  }
  return dump(json);
}

std::string to_json(const result::ClassResult& marks, const result::Student& student,
                    const result::Result& result) {
  Json json = json_of(result);
  json["status"] = name_of(student.status);
  if (student.score) {
    json["score"] = credits(*student.score);
    json["pending"] = 0;
  }
  json["student"] = {{"id", student.id}, {"name", student.name}, {"team", student.team}};
  if (!student.pseudonym.empty()) json["student"]["pseudonym"] = student.pseudonym;
  json["raw_score"] = student.raw_score ? credits(*student.raw_score) : Json();
  json["penalty"] = student.score ? credits(student.penalty) : Json();
  json["final_score"] = student.score ? credits(*student.score) : Json();
  json["submitted"] = student.submitted.empty() ? Json() : Json(student.submitted);
  json["overrides"] = Json::array();
  for (const result::Override& decision : student.overrides) {
    json["overrides"].push_back({{"part", decision.part},
                                 {"item", decision.item},
                                 {"credits", credits(decision.credits)},
                                 {"who", decision.who},
                                 {"when", decision.when},
                                 {"why", decision.why}});
  }
  json["spec_hash"] = marks.spec_hash;
  json["submission_hash"] = student.submission_hash;
  return dump(json);
}

std::string to_json(const result::RunResult& result) {
  Json json{{"format", kFormat},
            {"status", name_of(result.status())},
            {"machine", result.machine},
            {"exit_status", result.exit_status}};
  if (!result.card.empty()) json["card"] = result.card;
  if (result.joules > 0) json["joules"] = result.joules;
  json["findings"] = list_of(result.findings);
  json["notes"] = list_of(result.notes);
  json["not_run"] = list_of(result.not_run);
  json["launches"] = Json::array();
  for (const result::Launch& launch : result.launches) {
    const bool with_lines = json["launches"].size() < kMostLaunchesWithLines;
    json["launches"].push_back(
        json_of(launch, result.profiles[launch.profile], !result.card.empty(), with_lines));
  }
  for (const result::NamedRange& range : result.ranges) {
    json["ranges"].push_back({{"name", range.name},
                              {"count", range.count},
                              {"host_seconds", range.host_seconds},
                              {"device_seconds", range.device_seconds}});
  }
  return dump(json);
}

}  // namespace warpmark::report
