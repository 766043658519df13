#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "sandbox/command_line.hpp"
#include "sandbox/landlock/ruleset.hpp"
#include "sandbox/landlock/tracer.hpp"
#include "sandbox/landlock/user.hpp"
#include "support/error.hpp"

namespace warpmark::landlock {
namespace {

using Words = std::vector<std::string>;

/// These four arguments are followed by ACCESS HOST INSIDE for each place, "--" and the command.
enum Word { kLevel, kScratch, kDirectory, kMostThreads, kFirstPlace };

std::vector<Place> places_in(const Words& words) {
  const std::map<std::string, Access> accesses{{"read", Access::Read},
                                               {"write", Access::Write},
                                               {"device", Access::Device},
                                               {"hide", Access::Hidden}};
  std::vector<Place> places;
  for (size_t i = kFirstPlace; i < words.size(); i += 3)
    places.push_back({words.at(i + 1), words.at(i + 2), accesses.at(words[i])});
  return places;
}

/// Two filters are needed, since one cannot both partly deny a call and trace it.
void enter_filters(const Services& services) {
  sandbox::Filter denials;
  deny_the_rest(denials);
  denials.enforce();
  sandbox::Filter stops(sandbox::Filter::kEmpty);
  for (const auto& [call, service] : services) stops.trace(static_cast<int>(call), service.when);
  stops.enforce();
}

void report(std::string_view news) {
  dprintf(sandbox::kStatusDescriptor, "%s\n", std::string(news).c_str());
}

int run_confined(const Words& words, char** command) {
  const pid_t parent = getppid();
  const View view(places_in(words), words[kScratch]);
  drop_privileges(view);
  // Changing the user clears the parent-death signal.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) return 1;
  fcntl(sandbox::kStatusDescriptor, F_SETFD, FD_CLOEXEC);

  Services services;
  serve_paths(services, view);
  serve_attributes(services, view);
  serve_processes(services);
  serve_sockets(services);
  const auto job = [&] {
    setsid();
    if (chdir(view.to_host(words[kDirectory]).c_str()) != 0) fail_to("enter " + words[kDirectory]);
    if (words[kLevel] != sandbox::name_of(sandbox::Level::None)) enter_landlock(view);
    enter_filters(services);
    setenv("PATH", "/usr/bin:/bin", 1);
    setenv("PWD", words[kDirectory].c_str(), 1);
    execvp(command[0], command);
    fail_to(std::string("start ") + command[0]);
  };
  const std::optional<int> status = trace(job, services, std::stoul(words[kMostThreads]));
  report(status ? sandbox::kHasEnded : sandbox::kTooManyProcesses);
  if (!status) return 1;
  return WIFSIGNALED(*status) ? sandbox::kSignalBase + WTERMSIG(*status) : WEXITSTATUS(*status);
}

}  // namespace
}  // namespace warpmark::landlock

int main(int argc, char** argv) {
  using namespace warpmark;
  using namespace warpmark::landlock;
  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  if (dashes - argv <= kFirstPlace || argv + argc - dashes < 2) {
    std::fputs("This is a helper of warpmark; use `warpmark run`.\n", stderr);
    return 2;
  }
  try {
    return run_confined({argv + 1, dashes}, dashes + 1);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    report(sandbox::kHasFailed);
    return 1;
  }
}
