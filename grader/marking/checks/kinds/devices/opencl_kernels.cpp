#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "marking/checks/registry.hpp"
#include "marking/spec/toolchain_file.hpp"
#include "support/text.hpp"

namespace warpmark::checks::opencl_kernels_kind {
namespace {

using spec::Shape;

constexpr const char* kLocalHint =
    "Between writing and reading local memory, put barrier(CLK_LOCAL_MEM_FENCE). Mind the flag: a "
    "barrier orders only the memory that its fence flags name.";
constexpr const char* kGlobalHint =
    "Do not write what another work-item of the launch uses. A barrier orders global memory only "
    "within a group, and only with the flag CLK_GLOBAL_MEM_FENCE.";

std::vector<std::string> lines_of(const evidence::Run& run, const std::string& report) {
  return run.reports.contains(report) ? split(run.reports.at(report), '\n')
                                      : std::vector<std::string>();
}

int number_after(const std::string& text, std::string_view label) {
  const size_t at = text.find(label);
  return at == std::string::npos ? 0 : std::atoi(text.substr(at + label.size(), 8).c_str());
}

/// Compilers write either "error: /tmp/x.cl:3:5: what" or "x.cl:3:5: error: what".
std::optional<Observation> compile_error(const Trial& trial, const std::string& file) {
  const bool launched_later =
      std::ranges::any_of(lines_of(trial.run, "offload"),
                          [](const std::string& line) { return line.starts_with("launch"); });
  for (const std::string& line : lines_of(trial.run, "kernel-errors")) {
    if (launched_later || !contains(line, "error")) continue;
    const int number = number_after(line, ".cl:");
    const size_t words = number > 0 ? line.find(' ', line.find(".cl:")) + 1 : 0;
    return Observation{.trial = &trial,
                       .code = "build-failed",
                       .message = "The kernels do not compile.",
                       .where = {file, number},
                       .observed = printable(line.substr(words), 300)};
  }
  return std::nullopt;
}

/// An Oclgrind message starts at the margin, and its details are indented.
std::vector<Observation> logged_faults(const Trial& trial, const std::string& file) {
  std::vector<Observation> faults;
  for (const std::string& line : lines_of(trial.run, "oclgrind")) {
    if (line.empty() || line.starts_with("Oclgrind:")) continue;
    if (!line.starts_with('\t')) {
      const std::string what = printable(line.substr(0, line.find(" address 0x")), 200);
      Observation& fault = faults.emplace_back(
          Observation{&trial, "out-of-bounds",
                      fmt::format("In {}, Oclgrind reports: {}.", trial.describe(), what)});
      // An overrun of a row lands in the next, and threads that miss a barrier go on to race.
      if (contains(line, "data race")) {
        fault.code = "data-race";
        fault.follows_from = {"out-of-bounds", "barrier-divergence"};
        fault.hint = contains(line, "at local memory") ? kLocalHint : kGlobalHint;
      } else if (contains(line, "divergence")) {
        fault.code = "barrier-divergence";
      } else if (!line.starts_with("Invalid read of") && !line.starts_with("Invalid write of")) {
        fault.code = "oclgrind";
        fault.kind = Observation::Advice;
      }
    } else if (!faults.empty()) {
      Observation& fault = faults.back();
      if (const int number = number_after(line, "\tAt line "); number > 0)
        (fault.where.line == 0 ? fault.where : fault.other) = {file, number};
      if (const size_t at = line.find("Global("); at != std::string::npos) {
        fault.observed += fault.observed.empty() ? "by work-item " : " and work-item ";
        fault.observed += printable(line.substr(at + 6, line.find(')', at) - at - 5), 60);
      }
    }
  }
  return faults;
}

void judge(const Trial& trial, const std::vector<Trial>& trials, const std::string& file,
           std::vector<Observation>& observations) {
  if (trial.toolchain.empty()) {
    if (const auto error = compile_error(trial, file)) observations.push_back(*error);
    return;
  }
  const std::vector<Observation> faults = logged_faults(trial, file);
  observations.insert(observations.end(), faults.begin(), faults.end());
  const bool fails_there_only = std::ranges::all_of(trials, [&](const Trial& other) {
    return &other == &trial ? !other.run.outcome.succeeded()
                            : !other.toolchain.empty() || other.run.outcome.succeeded();
  });
  if (fails_there_only && std::ranges::count(faults, Observation::Fault, &Observation::kind) == 0) {
    observations.push_back(
        {.trial = &trial,
         .code = "data-race",
         .message = fmt::format("Under Oclgrind alone, the program {}. A marker should look at its "
                                "kernels for races.",
                                trial.run.ending),
         .kind = Observation::Undecided});
  }
}

ProgramCheck make(const Setup& setup) {
  const spec::Program& program = *setup.part.program;
  const std::string file = setup.node["file"].text();
  if (!program.is_on_host() || std::ranges::count(program.plan.files, file) == 0)
    setup.node["file"].fail("name one of the `files` of a program with the toolchain opencl.");
  const std::string toolchain = setup.node.text_or("toolchain", "oclgrind");
  spec::load_toolchain(toolchain, setup.assignment.folder, program.arguments, setup.node);
  return {.codes = {"out-of-bounds", "data-race", "barrier-divergence"},
          .judge =
              [file](const std::vector<Trial>& trials, std::vector<Observation>& observations) {
                for (const Trial& trial : trials) judge(trial, trials, file, observations);
              },
          .extra_runs = {{toolchain, setup.case_name()}}};
}

const Registration kKind(
    {.name = "opencl-kernels",
     .description = "OpenCL kernels compile, and have no stray accesses, races or missed barriers.",
     .settings = {{"file", Shape::Text, "This file of the student's holds the kernels.",
                   spec::kRequired},
                  {"case", Shape::Text, "This case runs under Oclgrind.", spec::kRequired},
                  {"toolchain", Shape::Text,
                   "This toolchain starts Oclgrind. The default is `oclgrind`."}},
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::opencl_kernels_kind
