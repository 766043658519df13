#pragma once

#include <string>
#include <vector>

#include "models/machine.hpp"
#include "runner/kept_files.hpp"
#include "toolchain/build.hpp"
#include "trace/settings.hpp"
#include "trace/trace.hpp"

namespace warpmark::runner {

struct Request {
  std::vector<std::string> arguments;
  /// The machine, the source root and the registers are filled in by the runner.
  trace::Settings settings;
  /// Of the program; the virtual GPU, which maps pinned memory too, may use twice the memory.
  sandbox::Limits limits;
  bool interactive = false;
  /// Larger files of the submission are not given to the program.
  uint64_t most_input_bytes = 8 * sandbox::kMiB;
  /// Copies what the program wrote into the submission's folder.
  bool keeps_files = false;
};

/// The evidence of one run.
struct Run {
  sandbox::Outcome outcome;
  /// The outcome in words.
  std::string ending;
  /// What the program wrote into files in its working folder.
  std::string written;
  trace::Trace trace;
  KeptFiles files;
};

/// Runs a built program against the virtual GPU, each in a sandbox of its own.
class Runner {
 public:
  Runner(const intake::Submission& submission, const toolchain::Toolchain& toolchain,
         toolchain::Program program, const models::Machine& machine)
      : submission_(submission),
        toolchain_(toolchain),
        program_(std::move(program)),
        machine_(machine) {}

  /// Throws CannotRun for what is no fault of the program: a feature that the virtual GPU lacks,
  /// or a failure of warpmark itself.
  Run run(Request request) const;
  /// Fills in the source lines of the runs' stacks.
  void resolve_lines(const std::vector<Run*>& runs) const;
  const toolchain::Program& program() const { return program_; }

 private:
  sandbox::Job program_job(const Request& request, const fs::path& folder) const;
  sandbox::Job device_job(Request& request, const fs::path& folder) const;

  const intake::Submission& submission_;
  const toolchain::Toolchain& toolchain_;
  toolchain::Program program_;
  const models::Machine& machine_;
};

}  // namespace warpmark::runner
