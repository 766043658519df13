#include "execution/cache/entries.hpp"

#include "execution/builder/windows_files.hpp"
#include "execution/cache/fields.hpp"
#include "support/hash.hpp"
#include "support/serial.hpp"
#include "support/text.hpp"

namespace warpmark {
// The peak of memory is left out, so that equal runs give equal entries.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProcessOutcome, ending, status, output, errors)
}  // namespace warpmark

namespace warpmark::trace {
WARPMARK_FIELDS(TimedReplay, seconds, is_right)
WARPMARK_FIELDS(Measurement, card, wall_seconds, joules, busy, implausible, not_simulated, replays,
                library_launches)
}  // namespace warpmark::trace

namespace warpmark::cache {
namespace {

using nlohmann::json;

constexpr int kFormat = 2;

std::string stamped(const std::string& stamp, json entry) {
  entry["stamp"] = stamp;
  entry["format"] = kFormat;
  return to_cbor(entry);
}

template <class Read>
auto read_current(const std::string& bytes, const std::string& stamp, Read read)
    -> std::optional<decltype(read(json()))> {
  try {
    const json entry = from_cbor(bytes);
    if (entry.at("format") == kFormat && entry.value("stamp", "").starts_with(stamp))
      return read(entry);
  } catch (const json::exception&) {
  } catch (const CannotRun&) {
  }
  return std::nullopt;
}

}  // namespace

std::string to_evidence(const evidence::Run& run, const std::string& stamp) {
  json entry{{"outcome", run.outcome}, {"ending", run.ending},
             {"written", run.written}, {"trace", trace::to_bytes(run.trace)},
             {"reports", run.reports}, {"lacks_reports", run.lacks_reports}};
  if (run.measurement) entry["measurement"] = *run.measurement;
  entry["wall_seconds"] = run.wall_seconds;
  entry["opened"] = run.opened;
  entry["outputs"] = json::object();
  for (const auto& [name, file] : run.outputs) entry["outputs"][name] = file.view();
  return stamped(stamp, std::move(entry));
}

std::optional<evidence::Run> run_from(const std::string& entry, const std::string& stamp) {
  return read_current(entry, stamp, [](const json& kept) {
    evidence::Run run;
    kept.at("outcome").get_to(run.outcome);
    kept.at("ending").get_to(run.ending);
    kept.at("written").get_to(run.written);
    kept.at("reports").get_to(run.reports);
    kept.at("lacks_reports").get_to(run.lacks_reports);
    run.trace = trace::trace_from(kept.at("trace").get_ref<const std::string&>());
    if (kept.contains("measurement")) kept["measurement"].get_to(run.measurement.emplace());
    run.wall_seconds = kept.value("wall_seconds", 0.0);
    run.opened = kept.value("opened", run.opened);
    for (auto& [name, file] : kept.value("outputs", std::map<std::string, std::string>()))
      run.outputs[name] = Bytes(std::move(file));
    return run;
  });
}

std::string to_evidence(const builder::Build& build, const std::string& stamp) {
  std::vector<std::string> names;
  std::ranges::transform(build.programs, std::back_inserter(names), &builder::Program::name);
  json uses = json::array();
  for (const builder::Program& program : build.programs) uses.push_back(program.uses);
  const builder::BuildError& error = build.error;
  return stamped(stamp, {{"has_sources", build.has_sources},
                         {"programs", names},
                         {"uses", uses},
                         {"in_harness", error.in_harness},
                         {"harness_message", error.harness_message},
                         {"error", error.message},
                         {"file", error.where.file},
                         {"line", error.where.line},
                         {"toolkit_change", error.toolkit_change},
                         {"missing_file", error.missing_file},
                         {"stage", error.stage},
                         {"detour", build.detour}});
}

std::optional<builder::Build> build_from(const std::string& entry, const std::string& stamp) {
  return read_current(entry, stamp, [](const json& kept) {
    builder::Build build;
    builder::BuildError& error = build.error;
    kept.at("has_sources").get_to(build.has_sources);
    for (const json& name : kept.at("programs")) name.get_to(build.programs.emplace_back().name);
    for (size_t i = 0; i < build.programs.size(); ++i)
      kept.at("uses").at(i).get_to(build.programs[i].uses);
    kept.at("in_harness").get_to(error.in_harness);
    kept.at("harness_message").get_to(error.harness_message);
    kept.at("error").get_to(error.message);
    kept.at("file").get_to(error.where.file);
    kept.at("line").get_to(error.where.line);
    kept.at("toolkit_change").get_to(error.toolkit_change);
    kept.at("missing_file").get_to(error.missing_file);
    kept.at("stage").get_to(error.stage);
    kept.at("detour").get_to(build.detour);
    return build;
  });
}

std::string stamp_of(const std::string& entry, const std::string& start) {
  return read_current(entry, start, [](const json& kept) { return kept.value("stamp", ""); })
      .value_or("");
}

bool goes_into_a_build(const fs::path& file) {
  const fs::path name = lower(builder::proper_name(file.filename()).string());
  return plan::is_source(name) || name.string().ends_with("makefile") || name == "cmakelists.txt" ||
         is_one_of(name.extension().string(), ".h|.hpp|.cuh|.hh|.hxx|.inc|.inl|.cl|.mk|.cmake");
}

std::string reference_owner(const submission::Submission& reference) {
  return "reference " + hash_of_sources(reference);
}

std::string hash_of_sources(const submission::Submission& submission) {
  Hash hash;
  for (const fs::path& file : submission.files) {
    if (goes_into_a_build(file)) hash.add(file.string()).add(submission.read(file));
  }
  return hash.finish();
}

std::string hash_of_files(const submission::Submission& submission) {
  Hash hash;
  for (const fs::path& file : submission.files) {
    const fs::perms runs = fs::status(submission.root / file).permissions() & fs::perms::owner_exec;
    hash.add(file.native()).add(runs == fs::perms::none ? "" : "x").add(submission.read(file));
  }
  for (const fs::path& folder : submission.empty_folders) hash.add(folder.native());
  return hash.finish();
}

}  // namespace warpmark::cache
