#include "cli/syntax/command_line.hpp"

namespace warpmark::cli {
namespace {

void declare_new(CommandLine& line, AuthoringArguments& own) {
  CLI::App& command = line.add(
      "new", [&own](const Arguments& arguments) { return new_assignment(arguments, own); },
      "Write a small, working assignment to start from", "warpmark new stencil");
  command.add_option("dir", line.arguments.path, "Its folder, and its name")->required();
  command.add_option("--like", own.like, "The shape of lab to start from")
      ->check(CLI::IsMember({"kernel", "data-sets", "makefile", "speed-tiers"}))
      ->capture_default_str();
  line.add("schema", schema, "Print the JSON Schema of specs, for editors",
           "warpmark schema > warpmark.schema.json");
}

void declare_validate(CommandLine& line, AuthoringArguments& own) {
  CLI::App& command = line.add_on_assignment(
      "validate", [&own](const Arguments& arguments) { return validate(arguments, own); },
      "Show that an assignment marks as it should", "warpmark validate gpus --quick");
  line.add_parts(command);
  line.add_device(command);
  command.add_flag("--quick", line.arguments.quick,
                   "Leave out the cases that need gigabytes, and try fewer variants");
  line.add_seed(command);
  command.add_option("--variants", own.variants, "How many to try; 100, or 25 with --quick")
      ->check(CLI::Range(0, 100'000));
  command.add_option("--jobs", own.jobs, "Solutions at a time; by default, one a core")
      ->check(CLI::Range(1, 4096));
  command.add_flag("--strict", own.strict, "Exit with 3 if anything was skipped");
}

void declare_release(CommandLine& line, AuthoringArguments& own) {
  CLI::App& command = line.add_on_assignment(
      "release", [&own](const Arguments& arguments) { return release(arguments, own); },
      "Write what students get, without keys and solutions",
      "warpmark release gpus --out handout/");
  command.add_option("--out", own.out, "A new or empty folder")->required()->type_name("DIR");
  command.add_flag("--practice", own.practice,
                   "Keep the keys, so that `check` gives full feedback");
  line.add_student(command);
  command.add_option("--roster", own.roster, "Write a folder for each student on this list")
      ->excludes("--student")
      ->type_name("FILE");
}

}  // namespace

void declare_author_commands(CommandLine& line, AuthoringArguments& own) {
  declare_new(line, own);
  declare_validate(line, own);
  declare_release(line, own);
}

}  // namespace warpmark::cli
