#include "cli/doctor.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <functional>
#include <iostream>
#include <set>

#include "execution/builder/toolchain.hpp"
#include "execution/runner/runner.hpp"
#include "gpu/card/card.hpp"
#include "marking/spec/toolchain_file.hpp"
#include "sandbox/confinement.hpp"
#include "sandbox/control_group.hpp"
#include "sandbox/filter.hpp"
#include "support/text.hpp"

namespace warpmark::cli {
namespace {

using builder::Toolchain;
using sandbox::Level;

enum class State { Works, Absent, ToMend };

class Diagnosis {
 public:
  static void heading(const char* title) { std::cout << title << '\n'; }

  void say(State state, const std::string& name, const std::string& text) {
    const char* mark = state == State::Works ? "ok" : state == State::Absent ? "no" : "MEND";
    std::cout << fmt::format("  {:<5} {:<24} {}\n", mark, name, text) << std::flush;
    if (state == State::ToMend) ++to_mend_;
  }

  /// `look` returns what it has found, or throws with the remedy.
  void examine(const std::string& name, State otherwise, const std::function<std::string()>& look) {
    try {
      say(State::Works, name, look());
    } catch (const std::runtime_error& problem) {
      say(otherwise, name, problem.what());
    }
  }

  int to_mend() const { return to_mend_; }

 private:
  int to_mend_ = 0;
};

/// Runs the tool in the sandbox, which also proves that jobs can reach it.
std::string version_of(const Toolchain& toolchain, const std::string& tool) {
  const ScratchDirectory folder;
  const ProcessOutcome outcome =
      sandbox::run(toolchain.job({tool, "--version"}, folder.path(), false));
  if (!outcome.succeeded()) {
    throw CannotRun(fmt::format("{} does not work in the sandbox ({}). Install it below /usr.",
                                tool, printable(trim(outcome.errors), 200)));
  }
  const std::vector<std::string> lines = split(outcome.output, '\n');
  for (const std::string& line : lines) {
    if (contains(line, ", release ")) return line;
  }
  return lines.front();
}

void examine_confinement(Diagnosis& diagnosis) {
  Diagnosis::heading("Confinement");
  const Level level = sandbox::level_in_force();
  const auto examine_level = [&](Level tried, const std::string& what, const char* remedy) {
    const std::string& obstacle = sandbox::obstacle_to(tried);
    diagnosis.say(obstacle.empty() ? State::Works : State::Absent, sandbox::name_of(tried),
                  obstacle.empty() ? what : obstacle + ". " + remedy);
  };
  examine_level(Level::Bubblewrap, "namespaces for files, processes and the network",
                "Install bubblewrap 0.4 or later, and allow user namespaces: see "
                "user.max_user_namespaces and kernel.apparmor_restrict_unprivileged_userns in "
                "sysctl, or the container's seccomp profile.");
  examine_level(
      Level::Landlock,
      fmt::format("version {}, for where bubblewrap does not work{}", sandbox::landlock_version(),
                  geteuid() == 0 ? "; jobs then run as another user" : ""),
      "It needs Linux 5.13 on x86-64 with landlock in the boot option lsm=, and "
      "kernel.yama.ptrace_scope below 2.");
  if (sandbox::Filter::is_supported()) {
    diagnosis.say(State::Works, "seccomp", "system calls are filtered");
  } else {
    diagnosis.say(State::Absent, "seccomp", "Use a kernel with CONFIG_SECCOMP_FILTER.");
  }
  const sandbox::ControlGroup group({});
  for (const auto& [name, is_limited] : {std::pair("cgroup for memory", group.limits_memory()),
                                         {"cgroup for processes", group.limits_processes()}}) {
    diagnosis.say(is_limited ? State::Works : State::Absent, name,
                  is_limited ? "each job gets its own"
                             : "no child group can be made, so the limit is checked every 20 ms");
  }
  const std::string why = level == Level::Bubblewrap ? "" : " (" + sandbox::why_no_stronger() + ")";
  diagnosis.say(
      level == Level::None ? State::ToMend : State::Works, "in force",
      sandbox::name_of(level) + why +
          (level == Level::None ? ". `grade` refuses programs without --unconfined." : ""));
}

void examine_cuda(Diagnosis& diagnosis) {
  Diagnosis::heading("CUDA");
  constexpr int kAnyArchitecture = 80;
  std::optional<Toolchain> cuda;
  diagnosis.examine("nvcc", State::ToMend, [&] {
    return version_of(cuda.emplace(kAnyArchitecture, std::vector<fs::path>()), "nvcc");
  });
  for (const char* tool : {"g++", "make", "cmake"}) {
    diagnosis.examine(tool, State::ToMend, [&] {
      Toolchain::require(tool, tool);
      return cuda ? version_of(*cuda, tool) : "installed";
    });
  }
  diagnosis.examine("real GPU", State::Absent, [] {
    const card::Card& card = card::find_card();
    return fmt::format("{}, sm_{}, for --device gpu", card.name, card.architecture);
  });
  if (cuda) diagnosis.examine("CUPTI", State::Absent, [&] { return cuda->cupti().string(); });
}

void examine_toolchains(Diagnosis& diagnosis) {
  Diagnosis::heading("Toolchains, which only some assignments need");
  std::set<std::string> names;
  std::vector<std::string> arguments;
  for (const fs::path& folder : spec::toolchain_folders(data_directory() / "specs")) {
    for (const fs::path& file : regular_files(folder)) {
      if (file.extension() != ".yaml" || file.has_parent_path()) continue;
      names.insert(file.stem());
      for (const std::string& name : plan::placeholders_in(read_file(folder / file)))
        arguments.push_back(name);
    }
  }
  runner::Request small_run;
  for (const std::string& name : arguments) small_run.values[name] = "2";
  std::map<std::string, std::string> versions;
  for (const std::string& name : names) {
    diagnosis.examine(name, State::Absent, [&] {
      const plan::Recipe recipe = spec::load_toolchain(name, data_directory() / "specs", arguments,
                                                       spec::Node::at(name + ".yaml", 1));
      const Toolchain toolchain(recipe, {});
      runner::Runner::run_self_test(toolchain, small_run);
      std::string& version = versions[recipe.compiler];
      if (version.empty()) version = version_of(toolchain, recipe.compiler);
      return version;
    });
  }
}

void examine_room(Diagnosis& diagnosis) {
  Diagnosis::heading("Room");
  const auto gibibytes = [](uint64_t bytes) {
    return fmt::format("{:.1f} GiB free", static_cast<double>(bytes) / kGiB);
  };
  const uint64_t memory = sandbox::available_memory();
  const bool is_enough = memory >= kGiB;
  diagnosis.say(is_enough ? State::Works : State::ToMend, "memory",
                gibibytes(memory) + (is_enough ? "" : ". A build with nvcc needs about 1 GiB."));
  diagnosis.examine("scratch folder", State::ToMend, [&] {
    const ScratchDirectory scratch;
    const uint64_t room = fs::space(scratch.path()).available;
    std::string text = gibibytes(room) + " in " + scratch.path().parent_path().string();
    if (room < kGiB) throw CannotRun(text + ". Make room, or set TMPDIR to another disk.");
    return text;
  });
}

}  // namespace

ExitStatus doctor(const Arguments& /*arguments*/) {
  Diagnosis diagnosis;
  examine_confinement(diagnosis);
  examine_cuda(diagnosis);
  examine_toolchains(diagnosis);
  examine_room(diagnosis);
  if (diagnosis.to_mend() == 0) {
    std::cout << "\nThis machine is fit to grade.\n";
    return kClean;
  }
  std::cout << fmt::format("\n{} to mend.\n", counted(diagnosis.to_mend(), "thing"));
  return kFindings;
}

}  // namespace warpmark::cli
