#include "cli/calibrate.hpp"
#include "cli/doctor.hpp"
#include "cli/syntax/command_line.hpp"

namespace warpmark::cli {
namespace {

void declare_calibrate(CommandLine& line) {
  CLI::App& command =
      line.add("calibrate", calibrate,
               "Measure this machine's GPU, and write a machine file for a virtual copy of it",
               "warpmark calibrate --out lab.yaml");
  auto& given = line.arguments.calibration;
  command.add_option("--out", given.out, "The machine file; - is standard output")
      ->type_name("FILE")
      ->capture_default_str();
  command
      .add_option("--name", given.name, "What reports call the machine; by default the card's name")
      ->type_name("NAME");
  CLI::Option* raw =
      command.add_option("--raw", given.raw, "Keep the measurements too")->type_name("FILE");
  command.add_option("--from", given.from, "Take the measurements that --raw kept, and use no GPU")
      ->type_name("FILE")
      ->excludes(raw);
  command.add_flag("--overwrite", line.arguments.overwrite, "Replace files that exist");
}

void declare_doctor(CommandLine& line) {
  line.add("doctor", doctor, "Say what this machine has, what confines programs, and what to mend",
           "warpmark doctor");
}

}  // namespace

void declare_machine_commands(CommandLine& line) {
  declare_calibrate(line);
  declare_doctor(line);
}

}  // namespace warpmark::cli
