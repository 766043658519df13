#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <functional>
#include <iostream>
#include <map>

#include "cli/authoring_commands.hpp"
#include "cli/calibrate.hpp"
#include "cli/commands.hpp"
#include "cli/completion.hpp"
#include "cli/doctor.hpp"
#include "cli/gradescope_commands.hpp"
#include "cli/instructor.hpp"
#include "cli/unconfined.hpp"
#include "cli/worker_command.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::cli {
namespace {

using Command = std::function<ExitStatus(const Arguments&)>;
using ClassCommand = ExitStatus (*)(const ClassArguments&);

CommandShape shape_of(const CLI::App& command) {
  CommandShape shape{command.get_name()};
  for (const CLI::Option* option : command.get_options()) {
    Parameter parameter{option->get_name(), option->get_items_expected_max() > 0};
    // As in "TEXT:{virtual,gpu}".
    const std::string type = option->get_type_name();
    if (const size_t brace = type.find('{'); brace != std::string::npos)
      parameter.choices = split(type.substr(brace + 1, type.size() - brace - 2), ',');
    (option->get_positional() ? shape.positionals : shape.options).push_back(parameter);
  }
  return shape;
}

class CommandLine {
 public:
  CommandLine() {
    app_.name("warpmark")
        ->description("Marks GPU coursework, on a virtual GPU where there is no real one.");
    app_.footer(
        "Exit status: 0 full marks or no finding, 1 credits lost or a finding, 2 a wrong call or "
        "spec,\n3 something is for review or was not run.");
    app_.set_version_flag("--version", "warpmark " WARPMARK_VERSION);
    app_.require_subcommand(0, 1);
    declare_init();
    declare_check();
    declare_run();
    declare_sweep();
    declare_solve();
    declare_new();
    declare_validate();
    declare_release();
    declare_grade();
    declare_gradebook_commands();
    declare_gradescope();
    declare_calibrate();
    declare_doctor();
    declare_worker();
    declare_complete();
  }

  ExitStatus execute(int argc, char** argv) {
    // Whatever follows "--" is the program's, even if it looks like an option.
    char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
    if (dashes != argv + argc) arguments_.program_arguments.assign(dashes + 1, argv + argc);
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
    if (chosen->get_name() == "complete") return commands_.at(chosen)(arguments_);
    if (chosen->get_name() != "run" && !arguments_.program_arguments.empty())
      throw UsageError("only `run` takes arguments after --. Leave them out.");
    const auto command = [&] { return commands_.at(chosen)(arguments_); };
    for (const char* name : {"grade", "gradescope-run", "worker"}) {
      if (chosen->get_name() == name) return command();
    }
    return on_own_code(command);
  }

 private:
  CLI::App& add(const char* name, const Command& command, const char* description,
                const char* example) {
    CLI::App* subcommand = app_.add_subcommand(name, description);
    subcommand->footer(std::string("Example: ") + example);
    commands_[subcommand] = command;
    return *subcommand;
  }

  CLI::App& add_on_assignment(const char* name, const Command& command, const char* description,
                              const char* example) {
    CLI::App& subcommand = add(name, command, description, example);
    subcommand
        .add_option("assignment", arguments_.assignment,
                    "A bundled assignment's name, or the path of a spec")
        ->required();
    return subcommand;
  }

  void add_device(CLI::App& command) {
    command.add_option("--device", arguments_.device, "Where kernels run")
        ->check(CLI::IsMember({"virtual", "gpu"}))
        ->capture_default_str();
  }

  void add_submission(CLI::App& command) {
    command.add_option("dir", arguments_.path, "The submission's folder")->capture_default_str();
    add_parts(command);
    add_device(command);
  }

  void add_parts(CLI::App& command) {
    command.add_option("--part", arguments_.parts, "Only this part; may be repeated")
        ->allow_extra_args(false)
        ->delimiter(',')
        ->type_name("ID");
  }

  void add_secret(CLI::App& command) {
    CLI::Option* given =
        command.add_option("--secret", arguments_.secret, "The course secret, for variants")
            ->type_name("TEXT");
    command
        .add_option("--secret-file", arguments_.secret_file,
                    "A file that holds it; by default it is $WARPMARK_SECRET")
        ->excludes(given)
        ->type_name("FILE");
  }

  void add_student(CLI::App& command) {
    command
        .add_option("--student", arguments_.student,
                    "Whose variant; an assignment without variants is the same for all")
        ->type_name("ID");
    add_secret(command);
  }

  void declare_init() {
    CLI::App& command =
        add_on_assignment("init", init, "Write the handout and the files to start from",
                          "warpmark init gpus my-work");
    command.add_option("dir", arguments_.path, "The folder to write into")->required();
    add_student(command);
  }

  void declare_check() {
    CLI::App& command = add_on_assignment("check", check, "Mark one submission",
                                          "warpmark check gpus my-work --quick --html report.html");
    add_submission(command);
    add_student(command);
    command.add_flag("--quick", arguments_.quick, "Leave out the cases that need gigabytes");
    command.add_option("--seed", arguments_.seed, "Draw the test cases from this number")
        ->capture_default_str();
    command.add_option("--json", arguments_.json, "Write the result as JSON; - is standard output")
        ->type_name("FILE");
    command.add_option("--html", arguments_.html, "Write the report as one web page")
        ->type_name("FILE");
  }

  void declare_run() {
    CLI::App& command =
        add("run", run, "Build a CUDA program and run it, by default on the virtual GPU",
            "warpmark run scale.cu -- 1000000 10 168 256");
    command.add_option("program", arguments_.path, "A source file, or a folder of sources")
        ->required();
    command
        .add_option("--machine", arguments_.machine, "A bundled machine's name, or a machine file")
        ->default_str(kDefaultMachine);
    add_device(command);
    command
        .add_option("-I", arguments_.include_folders, "Look for headers there too; may be repeated")
        ->allow_extra_args(false)
        ->type_name("DIR");
    command.add_option("-D", arguments_.definitions, "Define a macro; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME[=VALUE]");
    command
        .add_option("--nvcc", arguments_.compiler_options,
                    "More options for nvcc, as in --nvcc='-G -std=c++20'")
        ->allow_extra_args(false)
        ->type_name("OPTIONS");
    CLI::Option* assignment = command
                                  .add_option("--assignment", arguments_.assignment,
                                              "Build it as a part of this is marked")
                                  ->excludes("--machine", "-I", "-D", "--nvcc");
    command.add_option("--part", arguments_.parts, "Which part, with its harness and toolchain")
        ->allow_extra_args(false)
        ->needs(assignment)
        ->type_name("ID");
    command.add_flag("--discard-files", arguments_.discard_files,
                     "Do not keep the files that the program writes");
    command.add_flag("--fast", arguments_.fast,
                     "Look for no races and unwritten reads, and use all cores");
    command.add_option("--budget", arguments_.budget, "Warp instructions that one launch may take")
        ->check(CLI::Range(1.0, 1e18))
        ->capture_default_str();
    command
        .add_option("--cpu-time", arguments_.cpu_seconds, "Seconds of CPU time for the host code")
        ->check(CLI::Range(1.0, 1e6))
        ->capture_default_str();
    command.add_option("--json", arguments_.json, "Write findings and launches as JSON")
        ->type_name("FILE");
    command.add_option("--html", arguments_.html, "Write findings and the profile as one web page")
        ->type_name("FILE");
  }

  void declare_sweep() {
    CLI::App& command = add_on_assignment(
        "sweep", sweep, "Run your program over the assignment's ranges, and write data and plots",
        "warpmark sweep gpus my-work");
    add_submission(command);
    command.add_flag("--overwrite", arguments_.overwrite,
                     "Replace measured data; on a real GPU, measure every point again");
  }

  void declare_solve() {
    CLI::App& command =
        add_on_assignment("solve", solve, "Print a worked solution", "warpmark solve gpus");
    add_student(command);
  }

  void declare_new() {
    add("new", new_assignment, "Write a small, working assignment to start from",
        "warpmark new stencil")
        .add_option("dir", arguments_.path, "Its folder, and its name")
        ->required();
    add("schema", schema, "Print the JSON Schema of specs, for editors",
        "warpmark schema > warpmark.schema.json");
  }

  void declare_validate() {
    CLI::App& command = add_on_assignment(
        "validate", [this](const Arguments& arguments) { return validate(arguments, authoring_); },
        "Show that an assignment marks as it should", "warpmark validate gpus --quick");
    add_parts(command);
    add_device(command);
    command.add_flag("--quick", arguments_.quick,
                     "Leave out the cases that need gigabytes, and try fewer variants");
    command.add_option("--seed", arguments_.seed, "Draw the test cases from this number")
        ->capture_default_str();
    command
        .add_option("--variants", authoring_.variants, "How many to try; 100, or 25 with --quick")
        ->check(CLI::Range(0, 100'000));
    command.add_option("--jobs", authoring_.jobs, "Solutions at a time; by default, one a core")
        ->check(CLI::Range(1, 4096));
    command.add_flag("--strict", authoring_.strict, "Exit with 3 if anything was skipped");
  }

  void declare_release() {
    CLI::App& command = add_on_assignment(
        "release", [this](const Arguments& arguments) { return release(arguments, authoring_); },
        "Write what students get, without keys and solutions",
        "warpmark release gpus --out handout/");
    command.add_option("--out", authoring_.out, "A new or empty folder")
        ->required()
        ->type_name("DIR");
    command.add_flag("--practice", authoring_.practice,
                     "Keep the keys, so that `check` gives full feedback");
    add_student(command);
    command
        .add_option("--roster", authoring_.roster, "Write a folder for each student on this list")
        ->excludes("--student")
        ->type_name("FILE");
  }

  void declare_gradescope() {
    CLI::App& write = add_on_assignment(
        "gradescope",
        [this](const Arguments& arguments) { return gradescope(arguments, gradescope_); },
        "Write an autograder for Gradescope", "warpmark gradescope gpus --out autograder.zip");
    write.add_option("--out", gradescope_.out, "The zip file to write")
        ->type_name("FILE")
        ->capture_default_str();
    write.add_option("--minutes", gradescope_.minutes, "The time limit that is set on Gradescope")
        ->check(CLI::Range(1, 40))
        ->capture_default_str();
    CLI::App& mark = add_on_assignment(
        "gradescope-run",
        [this](const Arguments& arguments) { return gradescope_run(arguments, gradescope_); },
        "Mark in Gradescope's container", "warpmark gradescope-run gpus");
    mark.group("");
    for (CLI::App* command : {&write, &mark}) {
      add_parts(*command);
      add_unconfined(*command, gradescope_.unconfined);
      command->add_option("--seed", arguments_.seed, "Draw the test cases from this number")
          ->capture_default_str();
      command->add_option("--visibility", gradescope_.visibility, "When students see their results")
          ->check(CLI::IsMember({"visible", "after_due_date", "after_published", "hidden"}))
          ->capture_default_str();
    }
  }

  void declare_calibrate() {
    CLI::App& command =
        add("calibrate", calibrate,
            "Measure this machine's GPU, and write a machine file for a virtual copy of it",
            "warpmark calibrate --out lab.yaml");
    auto& given = arguments_.calibration;
    command.add_option("--out", given.out, "The machine file; - is standard output")
        ->type_name("FILE")
        ->capture_default_str();
    command
        .add_option("--name", given.name,
                    "What reports call the machine; by default the card's name")
        ->type_name("NAME");
    CLI::Option* raw =
        command.add_option("--raw", given.raw, "Keep the measurements too")->type_name("FILE");
    command
        .add_option("--from", given.from, "Take the measurements that --raw kept, and use no GPU")
        ->type_name("FILE")
        ->excludes(raw);
    command.add_flag("--overwrite", arguments_.overwrite, "Replace files that exist");
  }

  void declare_doctor() {
    add("doctor", doctor, "Say what this machine has, what confines programs, and what to mend",
        "warpmark doctor");
  }

  /// Not listed in the help, since only the shells' scripts call it.
  void declare_complete() {
    const auto complete = [this](const Arguments& arguments) {
      std::vector<CommandShape> shapes;
      for (const auto& entry : commands_) {
        if (!entry.first->get_group().empty()) shapes.push_back(shape_of(*entry.first));
      }
      for (const std::string& offer : completions(shapes, arguments.program_arguments))
        std::cout << offer << '\n';
      return kClean;
    };
    add("complete", complete, "List what the last word can become", "warpmark complete -- check g")
        .group("");
  }

  static void add_unconfined(CLI::App& command, bool& is_allowed) {
    command.add_flag(
        "--unconfined", is_allowed,
        "Run submissions even where nothing confines them; they can then read the key");
  }

  /// Not listed in the help, since only `grade` starts it.
  void declare_worker() {
    CLI::App* command = app_.add_subcommand("worker", "Mark submissions for `grade`")->group("");
    command->add_option("share", arguments_.path, "The file of one task of a Slurm job array");
    commands_[command] = worker;
  }

  void add_policy(CLI::App& command) {
    command
        .add_option("--policy", course_.policy, "Deadline, late penalties, extensions, rounding")
        ->type_name("FILE");
  }

  void declare_grade() {
    CLI::App& command = add_on_assignment(
        "grade", [this](const Arguments& arguments) { return grade(arguments, course_); },
        "Mark a class, from the platform's download to the gradebook",
        "warpmark grade gpus download.zip --out marks/");
    command.add_option("submissions", arguments_.path, "A download, or a folder of submissions")
        ->required();
    command.add_option("--out", course_.out, "The folder for the gradebook and the exports")
        ->required()
        ->type_name("DIR");
    add_parts(command);
    add_device(command);
    command.add_flag("--quick", arguments_.quick, "Leave out the cases that need gigabytes");
    command.add_option("--seed", course_.seed,
                       "Draw the test cases from this, not a secret number");
    command
        .add_option("--roster", course_.roster, "The class list, or the platform's grading sheet")
        ->type_name("FILE");
    add_policy(command);
    add_secret(command);
    command.add_option("--jobs", course_.jobs, "Submissions at a time; by default, one a core")
        ->check(CLI::Range(1, 4096));
    CLI::Option* slurm = command.add_flag("--slurm", course_.slurm, "Mark in a Slurm job array");
    command.add_option("--site", course_.site, "The cluster's partition, limits and modules")
        ->needs(slurm)
        ->type_name("FILE");
    add_unconfined(command, course_.unconfined);
    command.add_flag("--fresh", course_.fresh, "Build and run everything again");
  }

  CLI::App& add_on_gradebook(const char* name, ClassCommand command, const char* description,
                             const char* example) {
    CLI::App& subcommand = add(
        name, [this, command](const Arguments&) { return command(course_); }, description, example);
    subcommand.add_option("dir", course_.out, "The folder that `grade` had as --out")->required();
    return subcommand;
  }

  void declare_gradebook_commands() {
    grading::Decision& decision = course_.decision;
    CLI::App& queue =
        add_on_gradebook("review", review, "List what a marker has to decide, by question",
                         "warpmark review marks/");
    queue.add_option("question", decision.question, "Only this question or part");
    queue.add_option("--sheet", course_.sheet, "Write the list as CSV, to be filled in")
        ->type_name("FILE");

    CLI::App& decide = add_on_gradebook(
        "override", override_mark, "Give credits as a marker",
        "warpmark override marks/ s07 2c.single 1.5 --why 'the unit is on the next line'");
    decide.add_option("student", decision.student, "An id or a name from grades.csv");
    decide.add_option("question", decision.question, "A question, a part, total, penalty or files");
    decide.add_option("credits", decision.credits, "A number, withdraw, or for files accept");
    decide.add_option("--why", decision.why, "The reason, which the student sees");
    decide.add_option("--by", course_.marker, "Who decides; by default, the login name")
        ->type_name("NAME");
    decide.add_option("--sheet", course_.sheet, "Take the decisions from `review --sheet`'s file")
        ->type_name("FILE");

    add_on_gradebook("history", history, "List the overrides: who, when and why",
                     "warpmark history marks/ s07")
        .add_option("student", decision.student, "Only this student's");
    add_policy(add_on_gradebook("export", export_marks,
                                "Write the exports again from the gradebook",
                                "warpmark export marks/ --policy policy.yaml"));
  }

  CLI::App app_;
  Arguments arguments_;
  GradescopeArguments gradescope_;
  AuthoringArguments authoring_;
  ClassArguments course_;
  std::map<const CLI::App*, Command> commands_;
};

}  // namespace
}  // namespace warpmark::cli

int main(int argc, char** argv) {
  using namespace warpmark;
  catch_interrupts();
  try {
    return cli::CommandLine().execute(argc, argv);
  } catch (const UsageError& error) {
    std::cerr << "warpmark: " << error.what() << '\n';
    return cli::kWrongCall;
  } catch (const Interrupted& interrupt) {
    std::signal(interrupt.signal, SIG_DFL);
    std::raise(interrupt.signal);
  } catch (const std::exception& error) {
    std::cerr << "warpmark: not run: " << error.what() << '\n';
  }
  return cli::kUndecided;
}
