#include "execution/builder/toolchain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "execution/builder/installation.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

constexpr const char* kWrappers = "/warpmark/bin";
/// The toolkit is mounted here a second time, without the wrapper over nvcc.
constexpr const char* kRealToolkit = "/warpmark/cuda";

fs::path expected_nvcc() {
  if (const char* chosen = std::getenv("WARPMARK_NVCC")) return chosen;
  if (std::error_code unreadable; fs::exists(WARPMARK_NVCC, unreadable)) return WARPMARK_NVCC;
  // The compiled-in path may be missing, as packages are built on another machine.
  const char* home = std::getenv("CUDA_HOME");
  return find_program("nvcc").value_or(fs::path(home ? home : "/usr/local/cuda") / "bin/nvcc");
}

fs::path find_nvcc() {
  const fs::path nvcc = expected_nvcc();
  if (Toolchain::cuda_major() == 0) {
    throw CannotRun(
        "warpmark was built without a CUDA toolkit, so nvcc is missing. Run ./dev build, which "
        "installs one.");
  }
  if (!fs::exists(nvcc)) {
    throw CannotRun(
        fmt::format("nvcc is not at {}. Set WARPMARK_NVCC to the nvcc of a CUDA {} toolkit, or put "
                    "that on PATH.",
                    nvcc.string(), Toolchain::cuda_major()));
  }
  return fs::canonical(nvcc);
}

/// The nvcc on PATH is often a script that starts the real one, which knows its own folder.
fs::path behind_scripts(const fs::path& nvcc) {
  if (read_file(nvcc, 2) != "#!") return nvcc;
  constexpr std::string_view kFolder = "#$ _HERE_=";
  fs::path real;
  for (const std::string& line :
       split(unconfined_output_of({nvcc, "--dryrun", "-c", "none.cu"}), '\n')) {
    if (line.starts_with(kFolder)) real = fs::path(trim(line).substr(kFolder.size())) / "nvcc";
  }
  return fs::exists(real) ? fs::canonical(real) : nvcc;
}

/// A program for the virtual GPU gets only the libraries that have stand-ins.
std::vector<std::string> library_options_for(const fs::path& folder, bool is_for_a_card) {
  std::vector<std::string> options{"-Xlinker", "--as-needed"};
  std::vector<const char*> names{"cublas", "cublasLt", "curand", "cufft", "cuda"};
  if (is_for_a_card) names.insert(names.end(), {"cusparse", "cusolver", "nvrtc"});
  for (const char* name : names) {
    const std::string file = fmt::format("lib{}.so", name);
    if (fs::exists(folder / file) || fs::exists(folder / "stubs" / file))
      options.push_back(fmt::format("-l{}", name));
  }
  return options;
}

}  // namespace

int Toolchain::cuda_major() { return WARPMARK_CUDA_MAJOR; }

Toolchain::Toolchain(int architecture, std::vector<fs::path> hidden, const Extras& extras)
    : hidden_(std::move(hidden)) {
  add_toolkit(find_nvcc());
  require("g++", "g++");
  require("addr2line", "binutils");
  mount_tools({"g++", "addr2line", "make", "cmake"});
  overlays_.push_back({helper_directory() / "wrappers", kWrappers});
  environment_["PATH"] = fmt::format("{}:{}", kWrappers, environment_["PATH"]);
  environment_["WARPMARK_ARCHITECTURE"] = std::to_string(architecture);
  environment_["WARPMARK_OPTIONS"] = join(extras.options, "\n");
  std::vector<std::string> headers;
  for (const fs::path& folder : extras.include_folders) headers.push_back(kBuildRoot / folder);
  if (environment_.contains("CPATH")) headers.push_back(environment_["CPATH"]);
  if (!headers.empty()) environment_["CPATH"] = join(headers, ":");
  library_options_ = library_options_for(library_path_, extras.is_for_a_card);
  if (extras.is_for_a_card) environment_["WARPMARK_IS_FOR_CARD"] = "1";
}

fs::path Toolchain::cupti() const {
  const std::string name = fmt::format("libcupti.so.{}", cuda_major());
  for (const fs::path& folder :
       {fs::path(library_path_), fs::path(environment_.at("CUDA_HOME")) / "extras/CUPTI/lib64"}) {
    if (fs::exists(folder / name)) return folder / name;
  }
  throw CannotRun(fmt::format(
      "the CUDA toolkit has no {}, through which a real GPU is watched. Install CUPTI.", name));
}

void Toolchain::add_toolkit(const fs::path& named) {
  const fs::path nvcc = behind_scripts(named);
  const fs::path root = nvcc.parent_path().parent_path();
  add_tool(nvcc);
  tools_.push_back(named);
  for (const char* part :
       {"bin/nvcc", "bin/nvcc.profile", "bin/cudafe++", "bin/ptxas", "bin/nvlink", "bin/fatbinary",
        "nvvm/bin/cicc", "nvvm/libdevice/libdevice.10.bc"}) {
    if (fs::exists(root / part)) tools_.push_back(root / part);
  }
  overlays_.push_back({root, kRealToolkit});
  overlays_.push_back({helper_directory() / "wrappers/nvcc", nvcc});
  environment_["WARPMARK_NVCC"] = fs::path(kRealToolkit) / nvcc.lexically_relative(root);
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"}) environment_[name] = root;
  add_libraries(root, true);
  // Distributions keep the compiler in a folder of its own, and its libraries with all others.
  if (library_path_.empty() && is_within(root, "/usr")) add_libraries("/usr", false);
  // The replacement libcudart has the name and the types of one CUDA version.
  if (!library_path_.empty() &&
      !fs::exists(fmt::format("{}/libcudart.so.{}", library_path_, cuda_major()))) {
    throw CannotRun(fmt::format(
        "{0} is not of CUDA {1}, which this warpmark was built for. Set WARPMARK_NVCC to the nvcc "
        "of a CUDA {1} toolkit, or build warpmark with this one.",
        nvcc.string(), cuda_major()));
  }
}

void Toolchain::add_libraries(const fs::path& root, bool is_toolkit) {
  for (const char* folder : {"lib64", "targets/x86_64-linux/lib", "targets/sbsa-linux/lib",
                             "lib/x86_64-linux-gnu", "lib"}) {
    if (!fs::exists(root / folder / "libcudart.so")) continue;
    if (library_path_.empty()) {
      library_path_ = environment_["LD_LIBRARY_PATH"] = root / folder;
      // Only a stub of the driver's library comes with the toolkit.
      environment_["LIBRARY_PATH"] = library_path_ + ":" + (root / folder / "stubs").string();
      tools_.push_back(root / folder / "libcudart.so");
      if (root != "/usr") environment_["CPATH"] = (root / folder).parent_path() / "include";
    }
    const fs::path archive = fs::weakly_canonical(root / folder / "libcudart_static.a");
    if (!fs::exists(archive) || !is_within(archive, root)) continue;
    const fs::path script = helper_directory() / "wrappers/libcudart_static.a";
    overlays_.push_back({script, archive});
    if (is_toolkit) overlays_.push_back({script, kRealToolkit / archive.lexically_relative(root)});
  }
}

void Toolchain::require(const std::string& tool, const std::string& package) {
  if (!find_program(tool))
    throw CannotRun(fmt::format("{} is not on PATH. Install the package {}, or run ./dev build.",
                                tool, package));
}

sandbox::Job Toolchain::job(std::vector<std::string> command, const fs::path& folder,
                            bool writable) const {
  sandbox::Job job{std::move(command), kBuildRoot, environment_, prefixes_, hidden_};
  job.mounts.insert(job.mounts.end(), overlays_.begin(), overlays_.end());
  job.mounts.push_back({folder, kBuildRoot, writable});
  job.limits = {
      .cpu_seconds = 600, .memory_bytes = 6 * kGiB, .disk_bytes = kGiB, .output_bytes = 64 * kMiB};
  return job;
}

}  // namespace warpmark::builder
