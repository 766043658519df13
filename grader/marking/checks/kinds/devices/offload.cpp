#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "marking/checks/registry.hpp"
#include "marking/spec/toolchain_file.hpp"
#include "support/text.hpp"

namespace warpmark::checks::offload_kind {
namespace {

using spec::Shape;

constexpr double kSectorBytes = 32;

struct DeviceWork {
  uint64_t launches = 0;
  double most_work_items = 0;
  double copied_bytes = 0;
  /// Only the virtual GPU counts stored bytes.
  std::optional<double> stored_bytes;
  trace::SourceLine launch_line;
  trace::SourceLine copy_line;
};

DeviceWork work_in(const trace::Trace& trace) {
  DeviceWork work;
  double stored = 0;
  bool is_counted = true;
  for (const trace::Call& call : trace.calls) {
    if (call.error != 0) continue;
    if (call.kind == trace::CallKind::Upload || call.kind == trace::CallKind::Download) {
      work.copied_bytes += static_cast<double>(call.bytes);
      if (work.launches > 0 && work.copy_line.line == 0) work.copy_line = trace.line_of(call);
    }
    if (call.launch < 0) continue;
    const trace::Launch& launch = trace.launches[call.launch];
    ++work.launches;
    work.launch_line = trace.line_of(call);
    work.most_work_items =
        std::max(work.most_work_items, static_cast<double>(trace::volume(launch.grid)) *
                                           static_cast<double>(trace::volume(launch.block)));
    is_counted &= call.profile >= 0;
    if (!is_counted) continue;
    const trace::Counters& counters = trace.profiles[call.profile].counters;
    stored +=
        kSectorBytes * static_cast<double>(counters.stores.sectors + counters.atomics.sectors);
  }
  if (is_counted) work.stored_bytes = stored;
  return work;
}

/// Parses the report that execution/tracers/opencl/watch.cpp writes.
DeviceWork work_in(const std::map<std::string, std::string>& reports) {
  DeviceWork work;
  const auto report = reports.find("offload");
  const std::vector<std::string> words = split_words(report == reports.end() ? "" : report->second);
  for (size_t i = 0; i + 1 < words.size(); i += 2) {
    const double amount = std::strtod(words[i + 1].c_str(), nullptr);
    if (words[i] == "copy") work.copied_bytes += amount;
    if (words[i] != "launch") continue;
    ++work.launches;
    work.most_work_items = std::max(work.most_work_items, amount);
  }
  return work;
}

bool have_same_results(const evidence::Run& first, const evidence::Run& second) {
  const auto results_of = [](const evidence::Run& run) {
    std::map<std::string, std::string> results = run.reports;
    std::erase_if(results, [](const auto& report) { return !report.first.starts_with("values."); });
    return results;
  };
  return !results_of(first).empty() && results_of(first) == results_of(second);
}

class Offload {
 public:
  explicit Offload(const Setup& setup)
      : bindings_(setup.assignment.bindings),
        case_(setup.case_name()),
        work_items_(limit(setup, "work_items", models::kNumber)),
        copied_(limit(setup, "copied", models::kBytes)),
        stored_(limit(setup, "stored", models::kBytes)) {
    const spec::Program& program = *setup.part.program;
    check.codes = {"no-kernel"};
    if (work_items_) check.codes.emplace_back("too-few-work-items");
    if (copied_) check.codes.emplace_back("excess-copies");
    if (stored_ && program.is_on_host())
      setup.node["stored"].fail("this is counted for CUDA only. Use `without_kernels`.");
    if (const Node* name = setup.node.find("without_kernels")) {
      if (!program.is_on_host()) name->fail("this is for OpenCL and SYCL. Use `stored`.");
      spec::load_toolchain(name->text(), setup.assignment.folder, program.arguments, *name);
      check.extra_runs = {{name->text(), case_}};
    }
  }

  void operator()(const std::vector<Trial>& trials, std::vector<Observation>& observations) const {
    const auto usual = std::ranges::find_if(
        trials, [&](const Trial& trial) { return trial.test_case.name == case_; });
    // A run that broke off says nothing about what it would have done.
    if (usual == trials.end() || !usual->run.outcome.succeeded()) return;
    const evidence::Run& run = usual->run;
    const DeviceWork work = usual->program.is_on_host() ? work_in(run.reports) : work_in(run.trace);
    const auto observe = [&](const char* code, const std::string& what, trace::SourceLine where,
                             const std::string& expected, std::vector<std::string> causes) {
      observations.push_back({&*usual, code, fmt::format("In {}, {}.", usual->describe(), what),
                              std::move(where), expected, "", Observation::Fault,
                              std::move(causes)});
    };
    if (work.launches == 0) return observe("no-kernel", "no kernel was launched", {}, "", {});

    const std::vector<std::string> if_right{"wrong-result", "out-of-bounds", "data-race",
                                            "no-kernel"};
    const Trial& last = trials.back();
    if (!last.toolchain.empty() && have_same_results(run, last.run))
      observe("no-kernel", "the results stay the same when no kernel is let run", {}, "", if_right);
    if (stored_ && work.stored_bytes && *work.stored_bytes < value(*stored_, *usual)) {
      observe("no-kernel",
              fmt::format("the kernels write {:.0f} B, too little to hold the results",
                          *work.stored_bytes),
              work.launch_line, fmt::format("at least {:.0f} B", value(*stored_, *usual)),
              if_right);
    }
    if (work_items_ && work.most_work_items < value(*work_items_, *usual)) {
      observe("too-few-work-items",
              fmt::format("the largest launch has {}",
                          counted(static_cast<uint64_t>(std::min(work.most_work_items, 1e18)),
                                  "work-item")),
              work.launch_line,
              fmt::format("at least {:.0f}", std::ceil(value(*work_items_, *usual))), if_right);
    }
    if (copied_ && work.copied_bytes > value(*copied_, *usual)) {
      observe("excess-copies",
              fmt::format("{:.0f} B are copied between host and device", work.copied_bytes),
              work.copy_line, fmt::format("at most {:.0f} B", value(*copied_, *usual)),
              {"no-kernel"});
    }
  }

  ProgramCheck check;

 private:
  using Node = spec::Node;

  std::optional<spec::Expression> limit(const Setup& setup, const char* key,
                                        models::Dimension dimension) const {
    const Node* node = setup.node.find(key);
    if (!node) return std::nullopt;
    spec::Expression expression(*node);
    expression.evaluate_as(
        dimension, spec::with_arguments(bindings_, setup.part.program->cases.front().draw(0)));
    return expression;
  }

  double value(const spec::Expression& limit, const Trial& trial) const {
    return limit.evaluate(spec::with_arguments(bindings_, trial.arguments)).value;
  }

  spec::Bindings bindings_;
  std::string case_;
  std::optional<spec::Expression> work_items_;
  std::optional<spec::Expression> copied_;
  std::optional<spec::Expression> stored_;
};

ProgramCheck make(const Setup& setup) {
  Offload offload(setup);
  ProgramCheck check = std::move(offload.check);
  check.judge = offload;
  return check;
}

const Registration kKind(
    {.name = "offload",
     .description = "A CUDA, OpenCL or SYCL program does its work in kernels, and keeps its data "
                    "on the device.",
     .settings =
         {{"case", Shape::Text, "This case is judged.", spec::kRequired},
          {"work_items", Shape::Expression,
           "The largest launch must have at least this many work-items."},
          {"copied", Shape::Expression,
           "At most this many bytes may be copied between host and device."},
          {"stored", Shape::Expression,
           "The kernels must write at least this many bytes. This setting is for CUDA only."},
          {"without_kernels", Shape::Text,
           "The results must change under this toolchain, which skips all kernels. This setting is "
           "for OpenCL and SYCL only."}},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::offload_kind
