#include "cli/syntax/command_line.hpp"

namespace warpmark::cli {
namespace {

void declare_init(CommandLine& line) {
  CLI::App& command = line.add_on_assignment(
      "init", init, "Write the handout and the files to start from", "warpmark init gpus my-work");
  command.add_option("dir", line.arguments.path, "The folder to write into")->required();
  line.add_student(command);
}

void declare_check(CommandLine& line) {
  CLI::App& command =
      line.add_on_assignment("check", check, "Mark one submission",
                             "warpmark check gpus my-work --quick --html report.html");
  line.add_submission(command);
  line.add_student(command);
  command.add_flag("--quick", line.arguments.quick, "Leave out the cases that need gigabytes");
  line.add_seed(command);
  command
      .add_option("--json", line.arguments.json, "Write the result as JSON; - is standard output")
      ->type_name("FILE");
  command.add_option("--html", line.arguments.html, "Write the report as one web page")
      ->type_name("FILE");
}

void declare_run(CommandLine& line) {
  CLI::App& command =
      line.add("run", run, "Build a CUDA program and run it, by default on the virtual GPU",
               "warpmark run scale.cu -- 1000000 10 168 256");
  command.add_option("program", line.arguments.path, "A source file, or a folder of sources")
      ->required();
  command
      .add_option("--machine", line.arguments.machine,
                  "A bundled machine's name, or a machine file")
      ->default_str(kDefaultMachine);
  line.add_device(command);
  command
      .add_option("-I", line.arguments.include_folders,
                  "Look for headers there too; may be repeated")
      ->allow_extra_args(false)
      ->type_name("DIR");
  command.add_option("-D", line.arguments.definitions, "Define a macro; may be repeated")
      ->allow_extra_args(false)
      ->type_name("NAME[=VALUE]");
  command
      .add_option("--nvcc", line.arguments.compiler_options,
                  "More options for nvcc, as in --nvcc='-G -std=c++20'")
      ->allow_extra_args(false)
      ->type_name("OPTIONS");
  CLI::Option* assignment = command
                                .add_option("--assignment", line.arguments.assignment,
                                            "Build it as a part of this is marked")
                                ->excludes("--machine", "-I", "-D", "--nvcc");
  command.add_option("--part", line.arguments.parts, "Which part, with its harness and toolchain")
      ->allow_extra_args(false)
      ->needs(assignment)
      ->type_name("ID");
  command
      .add_option("--case", line.arguments.case_name, "Run this case of the part, with its files")
      ->needs(assignment)
      ->type_name("NAME");
  line.add_seed(command);
  line.add_student(command);
  command.add_flag("--discard-files", line.arguments.discard_files,
                   "Do not keep the files that the program writes");
  command.add_flag("--fast", line.arguments.fast,
                   "Look for no races and unwritten reads, which is quicker");
  command
      .add_option("--budget", line.arguments.budget, "Warp instructions that one launch may take")
      ->check(CLI::Range(1.0, 1e18))
      ->capture_default_str();
  command
      .add_option("--cpu-time", line.arguments.cpu_seconds, "Seconds of CPU time for the host code")
      ->check(CLI::Range(1.0, 1e6))
      ->capture_default_str();
  command.add_option("--json", line.arguments.json, "Write findings and launches as JSON")
      ->type_name("FILE");
  command
      .add_option("--html", line.arguments.html, "Write findings and the profile as one web page")
      ->type_name("FILE");
}

void declare_sweep(CommandLine& line) {
  CLI::App& command = line.add_on_assignment(
      "sweep", sweep, "Run your program over the assignment's ranges, and write data and plots",
      "warpmark sweep gpus my-work");
  line.add_submission(command);
  command.add_flag("--overwrite", line.arguments.overwrite,
                   "Replace measured data; on a real GPU, measure every point again");
}

void declare_solve(CommandLine& line) {
  CLI::App& command =
      line.add_on_assignment("solve", solve, "Print a worked solution", "warpmark solve gpus");
  line.add_student(command);
}

}  // namespace

void declare_student_commands(CommandLine& line) {
  declare_init(line);
  declare_check(line);
  declare_run(line);
  declare_sweep(line);
  declare_solve(line);
}

}  // namespace warpmark::cli
