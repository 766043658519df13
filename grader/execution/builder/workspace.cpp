#include "execution/builder/workspace.hpp"

#include <elf.h>

#include <algorithm>

#include "execution/builder/mishaps.hpp"
#include "execution/builder/windows_files.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

constexpr uint64_t kMostFileBytes = 32 * kMiB;
/// wrappers/nvcc.sh prints this prefix.
constexpr std::string_view kOldTarget = "warpmark info: asked for ";

bool is_compiled(const fs::path& file) {
  const std::string start = read_file(file, 8);
  return start.starts_with(ELFMAG) || start.starts_with("!<arch>");
}

/// A build file can bypass the wrappers, for example with another toolkit's nvcc. The program would
/// then look for a real GPU, find none, and seem to launch nothing.
bool has_foreign_runtime(const Program& program) {
  const std::string bytes = read_file(program.folder / program.executable, kGiB);
  const std::string runtime = "libcudart.so." + std::to_string(Toolchain::cuda_major());
  return contains(bytes, ".nv_fatbin") && !contains(bytes, runtime);
}

}  // namespace

/// Programs name their loader near the start; libraries and objects have none.
bool is_executable(const fs::path& file) {
  const std::string start = read_file(file, 4096);
  return start.starts_with(ELFMAG) && contains(start, "/ld-linux");
}

CudaUse cuda_use_of(const Program& program) {
  if (program.has_kernels()) return CudaUse::Kernels;
  const auto is_call = [](const std::string& symbol) { return symbol.starts_with("cuda"); };
  return std::ranges::any_of(program.imports, is_call) ? CudaUse::Runtime : CudaUse::None;
}

Workspace::Workspace(const submission::Submission& submission, const Toolchain& toolchain,
                     fs::path folder, const std::vector<fs::path>& given)
    : toolchain_(toolchain), folder_(std::move(folder)) {
  submission::Submission copied = submission;
  std::erase_if(copied.files,
                [&](const fs::path& file) { return is_compiled(submission.root / file); });
  copied.copy_to(folder_, kMostFileBytes);
  std::vector<fs::path> sources;
  std::ranges::copy_if(copied.files, std::back_inserter(sources), [&](const fs::path& file) {
    return is_program_text(file) || file == submission.only_source;
  });
  copied.files.insert(copied.files.end(), given.begin(), given.end());
  mend_sources(folder_, std::move(sources), copied.files);
}

sandbox::Job Workspace::job_for(const std::vector<std::string>& command,
                                const fs::path& directory) const {
  sandbox::Job job = toolchain_.job(command, folder_, true);
  job.mounts.insert(job.mounts.end(), mounts_.begin(), mounts_.end());
  job.directory /= directory;
  return job;
}

ProcessOutcome Workspace::ask(const std::vector<std::string>& command,
                              const fs::path& directory) const {
  return sandbox::run(job_for(command, directory));
}

bool Workspace::run(const std::vector<std::string>& command, const fs::path& directory) {
  sandbox::Job job = job_for(command, directory_ = directory);
  const sandbox::Limits limits = job.limits;
  const ProcessOutcome outcome = sandbox::run(std::move(job));
  for (const std::string& line : split(take_resource_usage(outcome.errors, resources_), '\n')) {
    if (line.starts_with(kOldTarget)) {
      old_target_ = printable(line.substr(kOldTarget.size()), 10);
    } else {
      log_.append(line).push_back('\n');
    }
  }
  // If the disk has room, the build has filled its own /tmp, which is no fault of the machine.
  const bool lacks_room =
      contains(outcome.errors, "quota") || fs::space(folder_).available < limits.disk_bytes;
  if (!outcome.succeeded() && lacks_room && tells_of_full_disk(outcome.errors))
    fail_for_want_of_room();
  if (const std::string mishap = mishap_in(outcome); !mishap.empty())
    throw CannotRun("the build broke off on this machine (" + mishap + ").");
  if (outcome.ending != Ending::Exited)
    log_ += "\nerror: the build " + sandbox::describe(outcome, limits) + "\n";
  return outcome.succeeded();
}

std::vector<std::string> Workspace::symbols(const std::vector<std::string>& options,
                                            const fs::path& file) const {
  std::vector<std::string> command{"nm", "--portability", fs::path(kBuildRoot) / file};
  command.insert(command.end(), options.begin(), options.end());
  std::vector<std::string> names;
  for (const std::string& line :
       split(sandbox::run(toolchain_.job(command, folder_, false)).output, '\n')) {
    names.push_back(line.substr(0, line.find_first_of(" @")));
  }
  return names;
}

Program Workspace::program(const fs::path& executable) const {
  return {folder_, executable, executable.filename(),
          symbols({"--dynamic", "--undefined-only"}, executable), resources_};
}

std::vector<Program> Workspace::programs() {
  std::vector<Program> programs;
  for (const fs::path& file : regular_files(folder_)) {
    if (contains(file.string(), "CMakeFiles/") || !is_executable(folder_ / file)) continue;
    programs.push_back(program(file));
  }
  if (std::erase_if(programs, has_foreign_runtime) > 0) {
    log_ += "\nerror: it uses another CUDA toolkit than warpmark does\n";
    return {};
  }
  CudaUse most = CudaUse::None;
  for (const Program& each : programs) most = std::max(most, cuda_use_of(each));
  std::erase_if(programs, [&](const Program& each) { return cuda_use_of(each) < most; });
  return programs;
}

bool Workspace::starts_in(const Program& program, const fs::path& source) const {
  const std::string listing = ask({"nm", "--portability", "--extern-only", "--defined-only",
                                   "--line-numbers", fs::path(kBuildRoot) / program.executable})
                                  .output;
  return std::ranges::any_of(split(listing, '\n'), [&](const std::string& line) {
    const fs::path file = line.substr(0, line.rfind(':'));
    return line.starts_with("main ") && is_same_name(file.filename(), source.filename());
  });
}

BuildError Workspace::error() const {
  if (trim(log_).empty())
    return {"the build made no program; does a source file have a main function?"};
  return first_error(log_, directory_, toolchain_.recipe() ? 0 : Toolchain::cuda_major());
}

}  // namespace warpmark::builder
