#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "execution/builder/build.hpp"
#include "execution/runner/kept_files.hpp"
#include "gpu/card/recording.hpp"
#include "gpu/trace/settings.hpp"
#include "gpu/trace/trace.hpp"
#include "models/machine.hpp"

namespace warpmark::runner {

struct CardRequest {
  /// A run that measures times gets the card to itself.
  bool measures = false;
  bool is_simulated_too = true;
  /// trace::ProbeOrders describes the next five flags.
  bool holds_work_back = false;
  bool times_replays = false;
  bool times_sections = false;
  bool records_stacks = true;
  bool records_spans = true;
  std::function<void()> on_wait;
};

struct Request {
  std::vector<std::string> arguments;
  /// The runner fills in the machine, the source root and the registers.
  trace::Settings settings;
  /// These limits are the program's. The virtual GPU maps pinned memory too, so it gets double.
  sandbox::Limits limits;
  bool interactive = false;
  /// Larger files of the submission are not given to the program.
  uint64_t most_input_bytes = 8 * kMiB;
  /// The files that the program writes are then copied into the submission's folder.
  bool keeps_files = false;
  CardRequest on_card;
  /// These values are a harness's arguments, and fill a toolchain's placeholders.
  std::map<std::string, std::string> values;
  uint64_t input_seed = 0;
  std::string standard_input;
  /// If this has a path, the file is the standard input.
  plan::CaseFile input_file;
  std::vector<plan::CaseFile> inputs;
  /// These files are collected from the working folder after the run.
  std::vector<std::string> outputs;
  uint64_t most_report_bytes = evidence::kMostReportBytes;
  /// A host program's wall time and sections are recorded.
  bool times_host = false;
  /// The harness also reports the inputs that it makes.
  bool shows_inputs = false;
  bool watches_files = false;
};

class WorkingFolder;

/// Runs a built program in a sandbox: on a card, against the virtual GPU, or on the host alone.
class Runner {
 public:
  Runner(const submission::Submission& submission, const builder::Toolchain& toolchain,
         builder::Program program, const models::Machine& machine, const card::Card* card = nullptr)
      : submission_(submission),
        toolchain_(toolchain),
        program_(std::move(program)),
        machine_(&machine),
        card_(card) {}
  Runner(const submission::Submission& submission, const builder::Toolchain& toolchain,
         builder::Program program)
      : submission_(submission), toolchain_(toolchain), program_(std::move(program)) {}

  /// Throws CannotRun if the program is not at fault: an unsupported feature, or warpmark failed.
  evidence::Run run(const Request& request) const;
  void resolve_lines(const std::vector<evidence::Run*>& runs) const;
  const builder::Program& program() const { return program_; }
  /// Throws MissingToolchain if the recipe's own test fails with the request's limits and values.
  static void run_self_test(const builder::Toolchain& tools, const Request& request);

 private:
  evidence::Run simulate(Request request) const;
  evidence::Run run_on_host(const Request& request) const;
  evidence::Run launch_on_host(Request request) const;
  evidence::Run run_on_card(const Request& request) const;
  /// Runs the program once under the card's lock. `unusable` gets the reason if it found no GPU.
  evidence::Run run_once_on_card(Request request, bool alone, std::string& unusable) const;
  void add_simulation(Request request, evidence::Run& run) const;
  sandbox::Job program_job(const Request& request, const WorkingFolder& folder) const;
  void refuse_failed_start(const ProcessOutcome& outcome) const;
  sandbox::Job device_job(Request& request, const fs::path& folder) const;

  const submission::Submission& submission_;
  const builder::Toolchain& toolchain_;
  builder::Program program_;
  const models::Machine* machine_ = nullptr;
  const card::Card* card_ = nullptr;
};

}  // namespace warpmark::runner
