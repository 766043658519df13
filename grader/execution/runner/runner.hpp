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

/// What only a run on a real GPU is asked for.
struct CardRequest {
  /// Its times matter, so it has the card alone.
  bool measures = false;
  /// The virtual GPU runs the program too, for what hardware cannot show.
  bool is_simulated_too = true;
  /// As in trace::ProbeOrders.
  bool holds_work_back = false;
  bool times_replays = false;
  bool records_stacks = true;
  bool records_spans = true;
  std::function<void()> on_wait;
};

struct Request {
  std::vector<std::string> arguments;
  /// The machine, the source root and the registers are filled in by the runner.
  trace::Settings settings;
  /// Of the program; the virtual GPU, which maps pinned memory too, may use twice the memory.
  sandbox::Limits limits;
  bool interactive = false;
  /// Larger files of the submission are not given to the program.
  uint64_t most_input_bytes = 8 * kMiB;
  /// Copies what the program wrote into the submission's folder.
  bool keeps_files = false;
  CardRequest on_card;
  /// What a harness or a toolchain's placeholders may ask for by name.
  std::map<std::string, std::string> values;
  /// Of a harness's inputs.
  uint64_t input_seed = 0;
  std::string standard_input;
};

/// Runs a built program in a sandbox: on the card if there is one, and else against the virtual
/// GPU, which has a sandbox of its own. A host program needs neither.
class Runner {
 public:
  Runner(const submission::Submission& submission, const builder::Toolchain& toolchain,
         builder::Program program, const models::Machine& machine, const card::Card* card = nullptr)
      : submission_(submission),
        toolchain_(toolchain),
        program_(std::move(program)),
        machine_(&machine),
        card_(card) {}
  /// For a toolchain with a recipe.
  Runner(const submission::Submission& submission, const builder::Toolchain& toolchain,
         builder::Program program)
      : submission_(submission), toolchain_(toolchain), program_(std::move(program)) {}

  /// Throws CannotRun for what is no fault of the program: a feature that the virtual GPU lacks,
  /// or a failure of warpmark itself.
  evidence::Run run(const Request& request) const;
  /// Fills in the source lines of the runs' stacks.
  void resolve_lines(const std::vector<evidence::Run*>& runs) const;
  const builder::Program& program() const { return program_; }
  /// Throws MissingToolchain if the recipe's own test fails with the request's limits and values.
  static void run_self_test(const builder::Toolchain& tools, const Request& request);

 private:
  evidence::Run simulate(Request request) const;
  evidence::Run run_on_host(const Request& request) const;
  evidence::Run launch_on_host(Request request) const;
  evidence::Run run_on_card(const Request& request) const;
  /// `unusable` is told why the program found no GPU, if so.
  evidence::Run take_turn(Request request, bool alone, std::string& unusable) const;
  void add_simulation(Request request, evidence::Run& run) const;
  /// Fills `folder`, in which the program will run.
  sandbox::Job program_job(const Request& request, const fs::path& folder) const;
  void collect_files(const Request& request, const fs::path& folder, evidence::Run& run) const;
  void refuse_failed_start(const ProcessOutcome& outcome) const;
  sandbox::Job device_job(Request& request, const fs::path& folder) const;

  const submission::Submission& submission_;
  const builder::Toolchain& toolchain_;
  builder::Program program_;
  const models::Machine* machine_ = nullptr;
  const card::Card* card_ = nullptr;
};

}  // namespace warpmark::runner
