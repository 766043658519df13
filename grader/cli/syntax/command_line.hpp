#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <map>

#include "cli/authoring_commands.hpp"
#include "cli/commands.hpp"
#include "cli/gradescope_commands.hpp"
#include "cli/instructor.hpp"
#include "cli/service_commands.hpp"

namespace warpmark::cli {

using Command = std::function<ExitStatus(const Arguments&)>;

class CommandLine {
 public:
  CommandLine();
  ExitStatus execute(int argc, char** argv);

  CLI::App& add(const char* name, const Command& command, const char* description,
                const char* example);
  CLI::App& add_on_assignment(const char* name, const Command& command, const char* description,
                              const char* example);
  void add_device(CLI::App& command);
  void add_submission(CLI::App& command);
  void add_parts(CLI::App& command);
  void add_seed(CLI::App& command);
  void add_secret(CLI::App& command);
  void add_student(CLI::App& command);

  Arguments arguments;

 private:
  void declare_worker();
  void declare_complete();

  CLI::App app_;
  AuthoringArguments authoring_;
  ClassArguments course_;
  GradescopeArguments gradescope_;
  ServiceArguments service_;
  std::map<const CLI::App*, Command> commands_;
};

void declare_student_commands(CommandLine& line);
void declare_author_commands(CommandLine& line, AuthoringArguments& own);
void declare_class_commands(CommandLine& line, ClassArguments& own);
void declare_gradescope(CommandLine& line, GradescopeArguments& own);
void declare_hand_in_commands(CommandLine& line, ServiceArguments& own);
void declare_service_commands(CommandLine& line, ServiceArguments& own);
void declare_machine_commands(CommandLine& line);

}  // namespace warpmark::cli
