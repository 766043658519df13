#include "cli/syntax/command_line.hpp"

#include <algorithm>
#include <iostream>

#include "cli/completion.hpp"
#include "cli/execute.hpp"
#include "cli/unconfined.hpp"
#include "cli/worker_command.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::cli {
namespace {

CommandShape shape_of(const CLI::App& command) {
  CommandShape shape{command.get_name()};
  for (const CLI::Option* option : command.get_options()) {
    Parameter parameter{option->get_name(), option->get_items_expected_max() > 0};
    // CLI11 lists the choices in the type name, as in "TEXT:{virtual,gpu}".
    const std::string type = option->get_type_name();
    if (const size_t brace = type.find('{'); brace != std::string::npos)
      parameter.choices = split(type.substr(brace + 1, type.size() - brace - 2), ',');
    (option->get_positional() ? shape.positionals : shape.options).push_back(parameter);
  }
  return shape;
}

}  // namespace

CommandLine::CommandLine() {
  app_.name("warpmark")
      ->description("Marks GPU coursework, on a virtual GPU where there is no real one.");
  app_.footer(
      "Exit status: 0 full marks or no finding, 1 credits lost or a finding, 2 a wrong call or "
      "spec,\n3 something is for review or was not run.");
  app_.set_version_flag("--version", "warpmark " WARPMARK_VERSION);
  app_.require_subcommand(0, 1);
  declare_student_commands(*this);
  declare_hand_in_commands(*this, service_);
  declare_author_commands(*this, authoring_);
  declare_service_commands(*this, service_);
  declare_class_commands(*this, course_);
  declare_gradescope(*this, gradescope_);
  declare_machine_commands(*this);
  declare_worker();
  declare_complete();
}

ExitStatus CommandLine::execute(int argc, char** argv) {
  // Whatever follows "--" is the program's, even if it looks like an option.
  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  if (dashes != argv + argc) arguments.program_arguments.assign(dashes + 1, argv + argc);
  try {
    app_.parse(static_cast<int>(dashes - argv), argv);
  } catch (const CLI::ParseError& error) {
    return app_.exit(error) == 0 ? kClean : kWrongCall;
  }
  if (app_.get_subcommands().empty()) {
    std::cerr << app_.help();
    return kWrongCall;
  }
  const CLI::App* chosen = app_.get_subcommands().front();
  if (chosen->get_name() == "complete") return commands_.at(chosen)(arguments);
  if (chosen->get_name() != "run" && !arguments.program_arguments.empty())
    throw UsageError("only `run` takes arguments after --. Leave them out.");
  const auto command = [&] { return commands_.at(chosen)(arguments); };
  for (const char* name : {"grade", "gradescope-run", "worker", "serve", "job"}) {
    if (chosen->get_name() == name) return command();
  }
  return on_own_code(command);
}

CLI::App& CommandLine::add(const char* name, const Command& command, const char* description,
                           const char* example) {
  CLI::App* subcommand = app_.add_subcommand(name, description);
  subcommand->footer(std::string("Example: ") + example);
  commands_[subcommand] = command;
  return *subcommand;
}

CLI::App& CommandLine::add_on_assignment(const char* name, const Command& command,
                                         const char* description, const char* example) {
  CLI::App& subcommand = add(name, command, description, example);
  subcommand
      .add_option("assignment", arguments.assignment,
                  "A bundled assignment's name, or the path of a spec")
      ->required();
  return subcommand;
}

void CommandLine::add_device(CLI::App& command) {
  command.add_option("--device", arguments.device, "Where kernels run")
      ->check(CLI::IsMember({"virtual", "gpu"}))
      ->capture_default_str();
}

void CommandLine::add_submission(CLI::App& command) {
  command.add_option("dir", arguments.path, "The submission's folder")->capture_default_str();
  add_parts(command);
  add_device(command);
}

void CommandLine::add_parts(CLI::App& command) {
  command.add_option("--part", arguments.parts, "Only this part; may be repeated")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->type_name("ID");
}

void CommandLine::add_seed(CLI::App& command) {
  command.add_option("--seed", arguments.seed, "Draw the test cases from this number")
      ->capture_default_str();
}

void CommandLine::add_secret(CLI::App& command) {
  CLI::Option* given =
      command.add_option("--secret", arguments.secret, "The course secret, for variants")
          ->type_name("TEXT");
  command
      .add_option("--secret-file", arguments.secret_file,
                  "A file that holds it; by default it is $WARPMARK_SECRET")
      ->excludes(given)
      ->type_name("FILE");
}

void CommandLine::add_student(CLI::App& command) {
  command
      .add_option("--student", arguments.student,
                  "Whose variant; an assignment without variants is the same for all")
      ->type_name("ID");
  add_secret(command);
}

/// The help hides this command, since only `grade` starts it.
void CommandLine::declare_worker() {
  CLI::App* command = app_.add_subcommand("worker", "Mark submissions for `grade`")->group("");
  command->add_option("share", arguments.path, "The file of one task of a Slurm job array");
  commands_[command] = worker;
}

/// The help hides this command, since only the shell scripts call it.
void CommandLine::declare_complete() {
  const auto complete = [this](const Arguments& given) {
    std::vector<CommandShape> shapes;
    for (const auto& entry : commands_) {
      if (!entry.first->get_group().empty()) shapes.push_back(shape_of(*entry.first));
    }
    for (const std::string& offer : completions(shapes, given.program_arguments))
      std::cout << offer << '\n';
    return kClean;
  };
  add("complete", complete, "List what the last word can become", "warpmark complete -- check g")
      .group("");
}

ExitStatus execute(int argc, char** argv) { return CommandLine().execute(argc, argv); }

}  // namespace warpmark::cli
