#include "engine/evidence.hpp"

#include <nlohmann/json.hpp>

#include "support/base64.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "toolchain/windows_files.hpp"

namespace warpmark::card {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimedReplay, seconds, is_right)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, card, wall_seconds, joules, busy, implausible,
                                   not_simulated, replays, library_launches)
}  // namespace warpmark::card

namespace warpmark::engine {
namespace {

using nlohmann::json;

constexpr int kFormat = 1;

/// A program prints any bytes, and JSON holds only UTF-8; so each byte is kept as that character.
std::string widened(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    if (code >= 0x80) text += static_cast<char>(0xC0 | code >> 6);
    text += code < 0x80 ? byte : static_cast<char>(code & 0xBF);
  }
  return text;
}

std::string narrowed(const std::string& text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto code = static_cast<unsigned char>(text[i]);
    bytes += code < 0x80 ? text[i] : static_cast<char>(code << 6 | (text[++i] & 0x3F));
  }
  return bytes;
}

std::string dump(const std::string& stamp, json entry) {
  entry["stamp"] = stamp;
  entry["format"] = kFormat;
  return entry.dump(-1, ' ', false, json::error_handler_t::replace);
}

template <class Read>
auto parse(const std::string& text, const std::string& stamp, Read read)
    -> std::optional<decltype(read(json()))> {
  try {
    const json entry = json::parse(text);
    const bool is_current =
        entry.at("format") == kFormat && entry.value("stamp", "").starts_with(stamp);
    return is_current ? std::optional(read(entry)) : std::nullopt;
  } catch (const json::exception&) {
    return std::nullopt;
  } catch (const CannotRun&) {
    return std::nullopt;
  }
}

}  // namespace

std::string to_evidence(const runner::Run& run, const std::string& stamp) {
  const sandbox::Outcome& outcome = run.outcome;
  json reports = json::object();
  for (const auto& [name, bytes] : run.reports) reports[widened(name)] = to_base64(bytes);
  return dump(stamp, {{"reports", reports},
                      {"lacks_reports", run.lacks_reports},
                      {"ending", outcome.ending},
                      {"status", outcome.status},
                      {"output", widened(outcome.output)},
                      {"errors", widened(outcome.errors)},
                      {"in_words", run.ending},
                      {"written", widened(run.written)},
                      {"trace", trace::to_json(run.trace)},
                      {"measurement", run.measurement ? json(*run.measurement) : json()}});
}

std::optional<runner::Run> run_from(const std::string& entry, const std::string& stamp) {
  return parse(entry, stamp, [](const json& kept) {
    runner::Run run;
    run.outcome.ending = kept.at("ending");
    run.outcome.status = kept.at("status");
    run.outcome.output = narrowed(kept.at("output"));
    run.outcome.errors = narrowed(kept.at("errors"));
    run.ending = kept.at("in_words");
    run.written = narrowed(kept.at("written"));
    run.trace = trace::trace_from_json(kept.at("trace").get<std::string>());
    if (!kept.at("measurement").is_null())
      run.measurement = kept.at("measurement").get<card::Measurement>();
    run.lacks_reports = kept.value("lacks_reports", false);
    for (const auto& [name, text] : kept.value("reports", std::map<std::string, std::string>())) {
      std::optional<std::string> bytes = from_base64(text);
      if (!bytes) throw CannotRun("a kept report is damaged");
      run.reports[narrowed(name)] = std::move(*bytes);
    }
    return run;
  });
}

std::string to_evidence(const toolchain::Build& build, const std::string& stamp) {
  std::vector<std::string> names;
  names.reserve(build.programs.size());
  for (const toolchain::Program& program : build.programs) names.push_back(program.name);
  const toolchain::BuildError& error = build.error;
  return dump(stamp, {{"has_sources", build.has_sources},
                      {"programs", names},
                      {"error", error.message},
                      {"file", error.where.file},
                      {"line", error.where.line},
                      {"toolkit_change", error.toolkit_change},
                      {"missing_file", error.missing_file},
                      {"stage", error.stage},
                      {"detour", build.detour}});
}

std::optional<toolchain::Build> build_from(const std::string& entry, const std::string& stamp) {
  return parse(entry, stamp, [](const json& kept) {
    toolchain::Build build{kept.at("has_sources"),
                           {},
                           {kept.at("error"),
                            {kept.at("file"), kept.at("line")},
                            kept.at("toolkit_change"),
                            kept.at("missing_file")},
                           kept.at("detour")};
    build.error.stage = kept.at("stage");
    for (const json& name : kept.at("programs")) build.programs.push_back({.name = name});
    return build;
  });
}

std::string stamp_of(const std::string& entry, const std::string& start) {
  return parse(entry, start, [](const json& kept) { return kept.value("stamp", ""); }).value_or("");
}

bool goes_into_a_build(const fs::path& file) {
  const fs::path name = lower(toolchain::proper_name(file.filename()).string());
  return toolchain::is_source(name) || name.string().ends_with("makefile") ||
         name == "cmakelists.txt" ||
         is_one_of(name.extension().string(), ".h|.hpp|.cuh|.hh|.hxx|.inc|.inl|.cl|.mk|.cmake");
}

std::string reference_owner(const intake::Submission& reference) {
  return "reference " + hash_of_sources(reference);
}

std::string hash_of_sources(const intake::Submission& submission) {
  Hash hash;
  for (const fs::path& file : submission.files) {
    if (goes_into_a_build(file)) hash.add(file.string()).add(submission.read(file));
  }
  return hash.finish();
}

std::string hash_of_files(const intake::Submission& submission) {
  Hash hash;
  for (const fs::path& file : submission.files) {
    const fs::perms runs = fs::status(submission.root / file).permissions() & fs::perms::owner_exec;
    hash.add(file.native()).add(runs == fs::perms::none ? "" : "x").add(submission.read(file));
  }
  for (const fs::path& folder : submission.empty_folders) hash.add(folder.native());
  return hash.finish();
}

}  // namespace warpmark::engine
