#pragma once

#include "checks/check.hpp"

/// One file defines each of these; check.cpp names them for specs.
namespace warpmark::checks {

struct Setup {
  const spec::Assignment& assignment;
  const spec::Part& part;
  const spec::Node& node;

  /// Fails unless the part has one.
  const spec::Table& table() const;
  /// The value of `case`, if any; fails unless the program has such a case.
  std::string case_name() const;
};

std::unique_ptr<Check> make_questions(const Setup& setup);
std::unique_ptr<Check> make_block_shape(const Setup& setup);
std::unique_ptr<Check> make_data_series(const Setup& setup);
std::unique_ptr<Check> make_plot(const Setup& setup);
std::unique_ptr<Check> make_manual(const Setup& setup);

ProgramCheck safe_kernels(const Setup& setup);
ProgramCheck kernel_profile(const Setup& setup);
ProgramCheck performance(const Setup& setup);

/// These need a workload.
ProgramCheck clean_run();
ProgramCheck elementwise_kernel();
ProgramCheck array_transfers();
ProgramCheck timed_sections();
ProgramCheck printed_figures();

}  // namespace warpmark::checks
