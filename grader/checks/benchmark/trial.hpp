#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checks/benchmark/figures.hpp"
#include "checks/benchmark/reading.hpp"
#include "result/result.hpp"

namespace warpmark::checks {

/// One case of the spec, run at each of its speeds.
struct Trial {
  /// Refers to `runs`, which must outlive it.
  Trial(const spec::Program& rules, const spec::Case& which, const spec::Arguments& given,
        const std::vector<runner::Run>& runs, const runner::Run* reference_run = nullptr);

  const spec::Program& program;
  const spec::Case& test_case;
  spec::Arguments arguments;
  std::vector<std::string> command_line;
  /// At the machine's own speed. The reference's is null unless a check asks for it.
  const runner::Run& run;
  const runner::Run* reference;
  /// One for each run, if the program has a workload.
  std::vector<Reading> readings;
  /// Only where figures are judged, and every run got through its work.
  std::optional<Figures> figures;
  /// One of the rounds in which a case is timed on a real GPU, beside the reference.
  bool is_timed = false;
  /// Of an extra run; empty for the usual ones.
  std::string toolchain;

  /// "the case 'odd' (n = 5, threads = 2)"
  std::string describe() const;
  /// The run at the machine's own speed.
  const Reading& reading() const { return readings.front(); }
  bool is_large() const { return test_case.needs_memory > 0; }
  /// Timers and figures are judged only where the machine is run at several speeds.
  bool judges_timers() const { return test_case.speeds.size() > 1; }
};

/// Something that a check saw in one trial.
struct Observation {
  enum Kind { Fault, Undecided, NotRun, Advice };
  const Trial* trial = nullptr;
  std::string code;
  std::string message;
  trace::SourceLine where;
  std::string expected;
  std::string observed;
  Kind kind = Fault;
  /// It is settled under one of these if that was found, since it may be no more than a
  /// consequence.
  std::vector<std::string> follows_from;
  /// For deductions that are charged for each occurrence.
  int count = 1;
  trace::SourceLine other;
  /// It is no failure of its case, so `failures_count_as` leaves it alone.
  bool keeps_code = false;
  /// In place of the built-in hint, where the mistake itself is known.
  std::string hint;
  /// It is no fault at all once a cause is found, so it does not raise that cause's price.
  bool is_only_a_sign = false;
};

/// The faults after which a program's own check fails, so that it may give up.
const std::vector<std::string>& reasons_to_give_up();

/// Turns observations into findings: each cause once, and consequences as notes. Together they cost
/// no less than they would with any of the causes mended.
/// `run_command` is what stands before a case's arguments to run it by hand, if that can be done.
void settle(const spec::Program& program, std::vector<Observation> observations,
            const std::string& run_command, result::Part& marks);

/// The copies, kernels, waits and timers of the trial's first run.
result::Timeline timeline_of(const Trial& trial);

}  // namespace warpmark::checks
