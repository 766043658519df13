#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "marking/pipeline/options.hpp"

namespace warpmark::cli {

enum ExitStatus { kClean = 0, kFindings = 1, kWrongCall = 2, kUndecided = 3 };

inline constexpr const char* kDefaultMachine = "a40";

struct Arguments {
  std::string assignment;
  std::string path = ".";
  std::vector<std::string> parts;
  bool quick = false;
  uint64_t seed = 0;
  std::string device = "virtual";
  std::string json;
  std::string html;
  std::string student;
  std::string secret;
  std::string secret_file;
  bool overwrite = false;
  /// An empty name selects the machine that matches the real GPU, or else kDefaultMachine.
  std::string machine;
  bool fast = false;
  double budget = 4e9;
  double cpu_seconds = 60;
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;
  std::vector<std::string> compiler_options;
  bool discard_files = false;
  std::string case_name;
  std::vector<std::string> program_arguments;
  struct {
    std::string out = "machine.yaml";
    std::string name;
    /// Measurements are saved to `raw`, or loaded from `from`.
    std::string raw;
    std::string from;
  } calibration;
};

plan::Device device_of(const Arguments& arguments);

ExitStatus init(const Arguments& arguments);
ExitStatus check(const Arguments& arguments);
ExitStatus run(const Arguments& arguments);
ExitStatus sweep(const Arguments& arguments);
ExitStatus solve(const Arguments& arguments);

}  // namespace warpmark::cli
