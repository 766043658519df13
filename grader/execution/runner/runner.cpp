#include "execution/runner/runner.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "execution/builder/features.hpp"
#include "execution/builder/installation.hpp"
#include "execution/builder/mishaps.hpp"
#include "execution/runner/merge_simulation.hpp"
#include "execution/runner/reports.hpp"
#include "execution/runner/working_folder.hpp"
#include "gpu/protocol/protocol.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::runner {
namespace {

constexpr const char* kProgram = "/warpmark/program";
const fs::path kOwnLibraries = "/warpmark/built";
constexpr const char* kWorkingFolder = "/box";

void connect(sandbox::Job& program, sandbox::Job& device) {
  std::array<int, 2> ends{-1, -1};
  const bool has_socket = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
  program.descriptors[protocol::kSocket] = Descriptor(ends[0]);
  device.descriptors[protocol::kSocket] = Descriptor(ends[1]);
  const int file = memfd_create("warpmark-pinned", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  program.descriptors[protocol::kSharedFile] = Descriptor(file);
  device.descriptors[protocol::kSharedFile] = Descriptor(fcntl(file, F_DUPFD_CLOEXEC, 0));
  // The seals keep the program from shrinking memory that the virtual GPU has mapped.
  if (!has_socket || ftruncate(file, protocol::kSharedBytes) != 0 ||
      fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    throw CannotRun(fmt::format("cannot connect to the virtual GPU: {}", std::strerror(errno)));
  }
  const int buffer_bytes = 1 << 20;
  for (const int end : ends)
    setsockopt(end, SOL_SOCKET, SO_SNDBUF, &buffer_bytes, sizeof buffer_bytes);
}

/// The helper programs need the libraries that warpmark loads from outside the system's folders.
std::vector<sandbox::Mount> own_library_mounts() {
  std::vector<sandbox::Mount> mounts;
  for (const fs::path& folder : builder::own_library_folders()) {
    if (!builder::is_system_path(folder)) mounts.push_back({folder, folder});
  }
  return mounts;
}

/// `what` must end in the name of a call or an instruction.
[[noreturn]] void refuse(const std::string& what) {
  const std::string feature = builder::refused_feature(what.substr(what.rfind(' ') + 1));
  throw UnsupportedFeature(
      fmt::format("the virtual GPU does not support {}.", feature.empty() ? what : feature));
}

void refuse_closed_libraries(const builder::Program& program) {
  for (const std::string& symbol : program.imports) {
    if (builder::needs_closed_library(symbol) && !builder::has_stand_in(symbol)) refuse(symbol);
  }
}

void preload_stand_in(sandbox::Job& job) {
  const std::string stand_in = fmt::format("libcudart.so.{}", builder::Toolchain::cuda_major());
  job.mounts.push_back({helper_directory() / stand_in, "/warpmark/lib/" + stand_in});
  job.environment["LD_PRELOAD"] = job.environment["NVTX_INJECTION64_PATH"] =
      "/warpmark/lib/" + stand_in;
  job.mounts.push_back({helper_directory() / "stand-ins", "/warpmark/stand-ins"});
  std::string& path = job.environment["LD_LIBRARY_PATH"];
  path = "/warpmark/stand-ins" + (path.empty() ? "" : ":" + path);
}

void add_program(sandbox::Job& job, const builder::Program& program) {
  std::ranges::copy(own_library_mounts(), std::inserter(job.mounts, job.mounts.begin()));
  job.mounts.push_back({program.folder / program.executable, kProgram});
  for (const fs::path& library : program.libraries)
    job.mounts.push_back({program.folder / library, kOwnLibraries / library.filename()});
  if (program.libraries.empty()) return;
  std::string& path = job.environment["LD_LIBRARY_PATH"];
  path = kOwnLibraries.string() + (path.empty() ? "" : ":") + path;
}

std::string loaders_complaint_in(const std::string& text) {
  for (const std::string& line : split(text, '\n')) {
    for (const char* sign : {"error while loading shared libraries", "not found (required by",
                             "undefined symbol: ", "not defined in file", "=> not found"}) {
      if (contains(line, sign) && !contains(line, "weak version"))
        return printable(trim(line), 300);
    }
  }
  return "";
}

Descriptor file_holding(std::string_view text) {
  Descriptor file(memfd_create("warpmark-input", MFD_CLOEXEC));
  if (pwrite(file.get(), text.data(), text.size(), 0) != static_cast<ssize_t>(text.size()))
    throw CannotRun(fmt::format("cannot give the program its input: {}", std::strerror(errno)));
  return file;
}

void tell_harness(const Request& request, sandbox::Job& job) {
  std::string& arguments = job.environment["WARPMARK_ARGUMENTS"];
  for (const auto& [name, value] : request.values) arguments += fmt::format("\n{}={}", name, value);
  if (request.interactive) job.environment["WARPMARK_PRINTS_REPORTS"] = "1";
  if (request.shows_inputs) job.environment["WARPMARK_SHOWS_INPUTS"] = "1";
  job.environment["WARPMARK_SEED"] = std::to_string(request.input_seed);
}

/// A library's routine has no line of its own, so it gets that of its call.
void place_routines_at_calls(trace::Trace& trace) {
  for (const trace::Call& call : trace.calls) {
    if (call.profile < 0 || !trace.profiles[call.profile].is_routine) continue;
    trace::Launch& launch = trace.launches[call.launch];
    launch.where = launch.store = trace.line_of(call);
    for (trace::Fault& fault : launch.faults) fault.where = launch.where;
  }
}

}  // namespace

/// A program can fake a loader error, so the loader is asked to link it without starting it.
void Runner::refuse_failed_start(const ProcessOutcome& outcome) const {
  if (outcome.succeeded() || loaders_complaint_in(outcome.errors).empty()) return;
  sandbox::Job job = toolchain_.job({kProgram}, program_.folder, false);
  add_program(job, program_);
  if (!toolchain_.recipe()) preload_stand_in(job);
  for (const char* name : {"LD_TRACE_LOADED_OBJECTS", "LD_BIND_NOW", "LD_WARN"})
    job.environment[name] = "1";
  const ProcessOutcome linked = sandbox::run(std::move(job));
  const std::string said = linked.output + linked.errors;
  // The stand-ins do not export the calls that they lack.
  const auto is_lacking = [](const std::string& text, const std::string& symbol) {
    return contains(replace_all(replace_all(text + '\n', "\n", ","), "\t", ","),
                    "undefined symbol: " + symbol + ",");
  };
  for (const std::string& symbol : program_.imports) {
    const bool is_of_cuda =
        symbol.starts_with("cuda") || symbol.starts_with("__cuda") || builder::has_stand_in(symbol);
    if (is_of_cuda && is_lacking(outcome.errors, symbol) && is_lacking(said, symbol))
      refuse("the call " + printable(symbol, 80));
  }
  if (!loaders_complaint_in(said).empty()) {
    throw CannotRun(fmt::format("the program cannot start on this machine ({}).",
                                loaders_complaint_in(outcome.errors)));
  }
}

sandbox::Job Runner::program_job(const Request& request, const WorkingFolder& folder) const {
  sandbox::Job job = toolchain_.job({kProgram}, program_.folder, false);
  job.command.insert(job.command.end(), request.arguments.begin(), request.arguments.end());
  job.directory = kWorkingFolder / submission_.folder;
  add_program(job, program_);
  job.mounts.push_back({folder.path(), kWorkingFolder, true});
  // malloc reads these kernel settings before it uses huge pages for large arrays.
  const fs::path huge_pages = "/sys/kernel/mm/transparent_hugepage";
  if (fs::exists(huge_pages)) job.mounts.push_back({huge_pages, huge_pages});
  job.environment["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1";
  // A fixed thread count makes runs alike on every machine.
  job.environment["OMP_NUM_THREADS"] = "4";
  job.environment["OMP_WAIT_POLICY"] = "passive";
  if (!program_.inputs.empty()) tell_harness(request, job);
  // The file is copied, since its descriptor would lead to the folder with the expected files.
  if (!request.input_file.path.empty())
    job.descriptors[STDIN_FILENO] = file_holding(Bytes::of_file(request.input_file.path).view());
  if (!request.standard_input.empty())
    job.descriptors[STDIN_FILENO] = file_holding(request.standard_input);
  job.limits = request.limits;
  job.interactive = request.interactive;
  return job;
}

sandbox::Job Runner::device_job(Request& request, const fs::path& folder) const {
  request.settings.machine_name = machine_->name;
  request.settings.source_root = builder::kBuildRoot;
  for (const auto& [path, figure] : machine_->figures)
    request.settings.figures[path] = figure.value;
  request.settings.resources = program_.resources;
  // The settings go in a file, since the names of template kernels outgrow a command line.
  write_file(folder / "settings.cbor", trace::to_bytes(request.settings));
  sandbox::Job job{.command = {"/warpmark/vgpu", "/warpmark/settings.cbor"},
                   .mounts = own_library_mounts()};
  // A tarball keeps its libraries in lib/, and a compiler from a module sets no rpath.
  std::string& libraries = job.environment["LD_LIBRARY_PATH"] = helper_directory() / "lib";
  for (const sandbox::Mount& mount : job.mounts) libraries += ":" + mount.inside.string();
  job.mounts.push_back({folder / "settings.cbor", "/warpmark/settings.cbor"});
  job.mounts.push_back({helper_directory() / "warpmark-vgpu", "/warpmark/vgpu"});
  // The virtual GPU's instruction budgets end a run long before these limits do.
  job.limits = {.cpu_seconds = 1e6,
                .memory_bytes = 2 * request.limits.memory_bytes,
                .processes = 4096,
                .disk_bytes = 0,
                .output_bytes = kGiB};
  return job;
}

evidence::Run Runner::run(const Request& request) const {
  return builder::with_disk_full_check([&] {
    if (toolchain_.recipe()) return run_on_host(request);
    return card_ ? run_on_card(request) : simulate(request);
  });
}

evidence::Run Runner::simulate(Request request) const {
  refuse_closed_libraries(program_);
  const WorkingFolder folder(submission_, program_, request);
  const ScratchDirectory device_folder;
  const ReportFolder reports(request.most_report_bytes);
  std::vector<sandbox::Job> jobs;
  jobs.push_back(program_job(request, folder));
  jobs.push_back(device_job(request, device_folder.path()));
  reports.offer_to(jobs[0]);
  preload_stand_in(jobs[0]);
  connect(jobs[0], jobs[1]);
  std::vector<ProcessOutcome> outcomes = sandbox::run_together(std::move(jobs));

  evidence::Run run{std::move(outcomes[0])};
  const ProcessOutcome& device = outcomes[1];
  run.ending = sandbox::describe(run.outcome, request.limits);
  refuse_failed_start(run.outcome);
  if (device.ending == Ending::MemoryLimit ||
      (device.ending == Ending::Signalled && device.status == SIGKILL)) {
    run.trace.out_of_host_memory = true;
    return run;
  }
  if (!device.succeeded()) {
    throw CannotRun(fmt::format("the virtual GPU {}: {}", sandbox::describe(device, request.limits),
                                printable(trim(device.errors), 300)));
  }
  run.trace = trace::trace_from(device.output);
  if (!run.trace.unsupported.empty()) refuse(run.trace.unsupported);
  folder.collect(run);
  reports.collect(run);
  return run;
}

void Runner::resolve_lines(const std::vector<evidence::Run*>& runs) const {
  std::vector<trace::Stack*> stacks;
  for (evidence::Run* run : runs) {
    for (trace::Stack& stack : run->trace.stacks) stacks.push_back(&stack);
  }
  builder::resolve_lines(program_, toolchain_, stacks);
  for (evidence::Run* run : runs) {
    place_routines_at_calls(run->trace);
    if (run->measurement) place_kernels_at_launches(run->trace, *run->measurement);
  }
}

}  // namespace warpmark::runner
