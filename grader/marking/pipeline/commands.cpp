#include "marking/pipeline/commands.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace warpmark::pipeline {
namespace {

struct Names {
  std::string assignment;
  std::string folder;
  std::string student;
  uint64_t seed = 0;
  bool shows_machine_path = false;
};

std::string machine_word(const models::Machine& machine, const Names& names) {
  const fs::path file = fs::weakly_canonical(machine.file);
  if (is_within(file, fs::weakly_canonical(data_directory() / "specs"))) return file.stem();
  return names.shows_machine_path ? file : file.filename();
}

Commands commands_with(const Names& names, const spec::Part& part, const Options& options) {
  const std::string assignment = shell_word(names.assignment);
  const std::string folder = shell_word(names.folder);
  Commands commands{
      fmt::format("warpmark check {} {} --part {}", assignment, folder, shell_word(part.id))};
  const std::string student =
      names.student.empty() ? "" : " --student " + shell_word(names.student);
  commands.check += student;
  if (!part.program) return commands;
  const spec::Program& program = *part.program;
  const std::string device = options.device == plan::Device::Gpu ? " --device gpu" : "";
  commands.check += device + (options.quick ? " --quick" : "");
  const std::string seed = names.seed == 0 ? "" : fmt::format(" --seed {}", names.seed);
  commands.check += seed;
  commands.run_case =
      fmt::format("warpmark run {} --assignment {} --part {}{}{}{} --case", folder, assignment,
                  shell_word(part.id), program.is_on_host() ? "" : device, student, seed);
  const std::string what =
      program.plan.files.empty()
          ? "--machine " + shell_word(machine_word(*program.machine, names))
          : fmt::format("--assignment {} --part {}", assignment, shell_word(part.id));
  commands.run =
      fmt::format("warpmark run {} {}{} --", folder, what, program.is_on_host() ? "" : device);
  return commands;
}

}  // namespace

Commands Commands::for_staff(const spec::Assignment& assignment, const spec::Part& part,
                             const fs::path& submission, const Options& options) {
  return commands_with(
      {options.assignment_argument, submission, assignment.student, options.seed, true}, part,
      options);
}

Commands Commands::for_student(const spec::Assignment& assignment, const spec::Part& part,
                               const Options& options) {
  return commands_with({assignment.name, "."}, part, options);
}

}  // namespace warpmark::pipeline
