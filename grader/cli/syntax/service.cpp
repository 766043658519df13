#include "cli/syntax/command_line.hpp"
#include "service/jobs/order.hpp"

namespace warpmark::cli {
namespace {

CLI::App& add_on_course(CommandLine& line, ServiceArguments& own, const char* name,
                        ExitStatus (*command)(const ServiceArguments&), const char* description,
                        const char* example) {
  CLI::App& subcommand = line.add(
      name, [&own, command](const Arguments&) { return command(own); }, description, example);
  subcommand
      .add_option("dir", own.server.folder,
                  "The folder with course.yaml, or one that `grade` had as --out")
      ->required()
      ->type_name("TEXT");
  return subcommand;
}

ExitStatus serve_course(const ServiceArguments& own) {
  site::serve(own.server);
  return kClean;
}

}  // namespace

void declare_hand_in_commands(CommandLine& line, ServiceArguments& own) {
  CLI::App& enter = line.add(
      "login", [&own](const Arguments&) { return login(own); }, "Log in to a course's server",
      "warpmark login https://gpu.example.edu/join/3f9a...");
  enter.add_option("link", own.link, "Your personal link, or the server's address")->required();
  enter.add_option("token", own.token, "With an address, a token for its API");
  CLI::App& send = line.add(
      "submit", [&own](const Arguments& arguments) { return submit(arguments, own); },
      "Hand a folder in to the course's server", "warpmark submit sheet6 my-work");
  send.add_option("name", line.arguments.assignment, "The assignment's name in the course")
      ->required();
  send.add_option("dir", line.arguments.path, "The folder of your work, or an archive of it")
      ->capture_default_str();
  send.add_flag("--check", own.checks_only, "Have the server check it, and hand nothing in");
  send.add_flag("--yes", own.is_sure, "Do not ask first if it is late");
}

void declare_service_commands(CommandLine& line, ServiceArguments& own) {
  CLI::App& serve =
      add_on_course(line, own, "serve", serve_course, "Serve a course to its students and staff",
                    "warpmark serve course/");
  serve.add_option("--listen", own.server.listen, "The address to listen on")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  serve
      .add_option("--jobs", own.server.jobs,
                  "Jobs at a time; by default one a core, or 64 with --slurm")
      ->check(CLI::Range(1, 4096));
  CLI::Option* slurm = serve.add_flag("--slurm", own.server.slurm, "Send the jobs to Slurm");
  serve.add_option("--site", own.server.site, "The cluster's partition, limits and modules")
      ->needs(slurm)
      ->type_name("FILE");

  CLI::App& links = add_on_course(line, own, "invite", invite, "Print personal links, as CSV",
                                  "warpmark invite course/ > links.csv");
  links.add_option("id", own.people,
                   "These people get a link that replaces their earlier access; by default "
                   "everyone gets one more");
  links.add_flag("--withdraw", own.withdraws,
                 "End their links, sessions and tokens, and make none");
  add_on_course(line, own, "token", token, "Print a token for the API",
                "warpmark token course/ s07")
      .add_option("id", own.people, "Whose token")
      ->required()
      ->expected(1);
  add_on_course(line, own, "backup", backup, "Copy a course, even while it is served",
                "warpmark backup course/ backups/monday")
      .add_option("out", own.out, "A new folder")
      ->required();

  const auto work = [](const Arguments& arguments) {
    jobs::work_on(arguments.path);
    return kClean;
  };
  line.add("job", work, "Do one job for `serve`", "warpmark job FOLDER")
      .group("")
      ->add_option("folder", line.arguments.path, "The job's folder")
      ->required();
}

}  // namespace warpmark::cli
