#include "execution/cache/recording.hpp"

#include "execution/cache/entries.hpp"
#include "support/serial.hpp"

namespace warpmark::cache {
namespace {

constexpr int kRecordingFormat = 1;

void keep_outputs_and_figures(evidence::Run& run, const std::set<std::string>& public_kernels) {
  run.outcome.errors.clear();
  run.written.clear();
  run.opened.clear();
  std::erase_if(run.reports,
                [](const auto& report) { return report.first.starts_with("addresses"); });
  trace::Trace& trace = run.trace;
  trace.stacks.assign(trace.stacks.size(), {});
  trace.host_faults.clear();
  for (trace::Launch& launch : trace.launches)
    launch = {.kernel = public_kernels.contains(launch.kernel) ? launch.kernel : "",
              .writes = launch.writes};
  for (trace::Profile& profile : trace.profiles) {
    profile.lines.clear();
    profile.libraries.clear();
  }
}

}  // namespace

std::string to_bytes(Recording recording, const std::set<std::string>& public_kernels) {
  nlohmann::json runs = nlohmann::json::array();
  for (auto& [key, run] : recording) {
    keep_outputs_and_figures(run, public_kernels);
    runs.push_back({{"case", key.first}, {"toolchain", key.second}, {"run", to_evidence(run, "")}});
  }
  return to_cbor({{"format", kRecordingFormat}, {"runs", std::move(runs)}});
}

Recording recording_from(std::string_view bytes) {
  return read_or_fail("the recording of the reference solution", [&] {
    const nlohmann::json stored = from_cbor(bytes);
    Recording recording;
    for (const nlohmann::json& each : stored.at("runs")) {
      std::optional<evidence::Run> run = run_from(each.at("run").get_ref<const std::string&>());
      if (!run || stored.at("format") != kRecordingFormat)
        throw CannotRun(
            "this release was made by a later warpmark, or is damaged. Update warpmark.");
      recording[{each.at("case"), each.at("toolchain")}] = std::move(*run);
    }
    return recording;
  });
}

}  // namespace warpmark::cache
