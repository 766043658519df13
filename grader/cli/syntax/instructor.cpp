#include "cli/syntax/command_line.hpp"

namespace warpmark::cli {
namespace {

using ClassCommand = ExitStatus (*)(const ClassArguments&);

void add_unconfined(CLI::App& command, bool& is_allowed) {
  command.add_flag("--unconfined", is_allowed,
                   "Run submissions even where nothing confines them; they can then read the key");
}

void add_no_scaling(CLI::App& command, bool& is_left_out) {
  command.add_flag("--no-scaling", is_left_out,
                   "Leave out the checks that time a speed-up on several cores, for everyone");
}

void add_policy(ClassArguments& own, CLI::App& command) {
  command.add_option("--policy", own.policy, "Deadline, late penalties, extensions, rounding")
      ->type_name("FILE");
}

void declare_grade(CommandLine& line, ClassArguments& own) {
  CLI::App& command = line.add_on_assignment(
      "grade", [&own](const Arguments& arguments) { return grade(arguments, own); },
      "Mark a class, from the platform's download to the gradebook",
      "warpmark grade gpus download.zip --out marks/");
  command.add_option("submissions", line.arguments.path, "A download, or a folder of submissions")
      ->required();
  command.add_option("--out", own.out, "The folder for the gradebook and the exports")
      ->required()
      ->type_name("DIR");
  line.add_parts(command);
  line.add_device(command);
  command.add_flag("--quick", line.arguments.quick, "Leave out the cases that need gigabytes");
  command.add_option("--seed", own.seed, "Draw the test cases from this, not a secret number");
  command.add_option("--roster", own.roster, "The class list, or the platform's grading sheet")
      ->type_name("FILE");
  add_policy(own, command);
  line.add_secret(command);
  command.add_option("--jobs", own.jobs, "Submissions at a time; by default, one a core")
      ->check(CLI::Range(1, 4096));
  CLI::Option* slurm = command.add_flag("--slurm", own.slurm, "Mark in a Slurm job array");
  command.add_option("--site", own.site, "The cluster's partition, limits and modules")
      ->needs(slurm)
      ->type_name("FILE");
  add_unconfined(command, own.unconfined);
  command.add_flag("--fresh", own.fresh, "Build and run everything again");
  command.add_flag("--force", own.force,
                   "Take the download even if it looks like another assignment's, or is older");
  add_no_scaling(command, own.no_scaling);
}

CLI::App& add_on_gradebook(CommandLine& line, ClassArguments& own, const char* name,
                           ClassCommand command, const char* description, const char* example) {
  CLI::App& subcommand = line.add(
      name, [&own, command](const Arguments&) { return command(own); }, description, example);
  subcommand.add_option("dir", own.out, "The folder that `grade` had as --out")->required();
  return subcommand;
}

void declare_gradebook_commands(CommandLine& line, ClassArguments& own) {
  grading::Decision& decision = own.decision;
  CLI::App& queue =
      add_on_gradebook(line, own, "review", review, "List what a marker has to decide, by question",
                       "warpmark review marks/");
  queue.add_option("question", decision.question, "Only this question or part");
  queue.add_option("--sheet", own.sheet, "Write the list as CSV, to be filled in")
      ->type_name("FILE");

  CLI::App& decide = add_on_gradebook(
      line, own, "override", override_mark, "Give credits as a marker",
      "warpmark override marks/ s07 2c.single 1.5 --why 'the unit is on the next line'");
  decide.add_option("student", decision.student, "An id or a name from grades.csv");
  decide.add_option("question", decision.question, "A question, a part, total, penalty or files");
  decide.add_option("credits", decision.credits, "A number, withdraw, or for files accept");
  decide.add_option("--why", decision.why, "The reason, which the student sees");
  decide.add_option("--by", own.marker, "Who decides; by default, the login name")
      ->type_name("NAME");
  decide.add_option("--sheet", own.sheet, "Take the decisions from `review --sheet`'s file")
      ->type_name("FILE");

  CLI::App& remove = add_on_gradebook(line, own, "remove", remove_students,
                                      "Take students out of the class and its exports",
                                      "warpmark remove marks/ s07");
  remove.add_option("student", own.students, "Ids or names from grades.csv")->required();
  remove.add_flag("--undo", own.undo, "Put them back, with their marks and overrides");

  CLI::App& log =
      add_on_gradebook(line, own, "history", history, "List the overrides: who, when and why",
                       "warpmark history marks/ s07");
  log.add_option("student", decision.student, "Only this student's");
  for (CLI::App* command : {&queue, &decide, &log})
    command
        ->add_option("--assignment", own.assignment, "In a served course's folder, the assignment")
        ->type_name("NAME");
  add_policy(own, add_on_gradebook(line, own, "export", export_marks,
                                   "Write the exports again from the gradebook",
                                   "warpmark export marks/ --policy policy.yaml"));
}

}  // namespace

void declare_class_commands(CommandLine& line, ClassArguments& own) {
  declare_grade(line, own);
  declare_gradebook_commands(line, own);
}

void declare_gradescope(CommandLine& line, GradescopeArguments& own) {
  CLI::App& write = line.add_on_assignment(
      "gradescope", [&own](const Arguments& arguments) { return gradescope(arguments, own); },
      "Write an autograder for Gradescope", "warpmark gradescope gpus --out autograder.zip");
  write.add_option("--out", own.out, "The zip file to write")
      ->type_name("FILE")
      ->capture_default_str();
  write.add_option("--minutes", own.minutes, "The time limit that is set on Gradescope")
      ->check(CLI::Range(1, 40))
      ->capture_default_str();
  write.add_option("--seed", own.seed, "Draw the test cases from this, not a secret number");
  CLI::App& mark = line.add_on_assignment(
      "gradescope-run",
      [&own](const Arguments& arguments) { return gradescope_run(arguments, own); },
      "Mark in Gradescope's container", "warpmark gradescope-run gpus");
  mark.group("");
  mark.add_option("--seed-file", own.seed_file, "The file that holds the seed")->required();
  for (CLI::App* command : {&write, &mark}) {
    line.add_parts(*command);
    add_unconfined(*command, own.unconfined);
    add_no_scaling(*command, own.no_scaling);
    line.add_secret(*command);
    command->add_option("--roster", own.roster, "The class list, to find each student's variant")
        ->type_name("FILE");
    command->add_option("--visibility", own.visibility, "When students see their marks")
        ->check(CLI::IsMember({"visible", "after_due_date", "after_published", "hidden"}))
        ->capture_default_str();
  }
}

}  // namespace warpmark::cli
