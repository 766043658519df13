#pragma once

#include <string>
#include <vector>

#include "execution/plan/plan.hpp"
#include "sandbox/sandbox.hpp"

namespace warpmark::builder {

/// Where a submission's copy lies inside every sandbox; source lines are told by this prefix.
inline constexpr std::string_view kBuildRoot = "/build/";

/// What the user adds to every call of nvcc, whatever makes the call.
struct Extras {
  /// Relative to the submission, or below /usr. The host compilers search them too.
  std::vector<fs::path> include_folders;
  std::vector<std::string> options;
  /// On a real GPU, sources without a build file are linked with cuBLAS and its like.
  bool links_libraries = false;
};

/// The compilers of this machine, as a confined job sees them.
class Toolchain {
 public:
  /// Throws CannotRun, with the remedy, when nvcc or a host compiler is missing.
  Toolchain(int architecture, std::vector<fs::path> hidden, const Extras& extras = {});
  /// For host programs. Throws MissingToolchain.
  Toolchain(const plan::Recipe& recipe, std::vector<fs::path> hidden);

  /// With {prefix} filled in; null for CUDA.
  const plan::Recipe* recipe() const { return recipe_ ? &*recipe_ : nullptr; }

  /// A job that sees the toolchain, with `folder` at kBuildRoot.
  sandbox::Job job(std::vector<std::string> command, const fs::path& folder, bool writable) const;
  /// The programs and libraries that jobs are known to use.
  const std::vector<fs::path>& tools() const { return tools_; }
  /// Throws CannotRun for a tool that is not installed.
  static void require(const std::string& tool, const std::string& package);

  static int cuda_major();
  /// For the linker; empty unless Extras asked for them.
  const std::vector<std::string>& library_options() const { return library_options_; }
  /// Throws CannotRun where the toolkit has no CUPTI.
  fs::path cupti() const;

 private:
  /// Shows the tools' prefixes and all libraries that they load, and sets PATH and LD_LIBRARY_PATH.
  /// A name may also be a file's path.
  void show_tools(std::vector<std::string> names);
  void show_libraries(std::vector<fs::path> runtime_folders);
  void show(const fs::path& folder);
  void add_tool(const fs::path& program);
  /// As a job finds it.
  std::optional<fs::path> locate(const std::string& tool) const;
  void add_toolkit(const fs::path& named);
  void add_libraries(const fs::path& root, bool is_toolkit);

  std::vector<fs::path> hidden_;
  std::optional<plan::Recipe> recipe_;
  std::vector<sandbox::Mount> prefixes_;
  std::vector<sandbox::Mount> overlays_;
  std::vector<std::string> search_path_;
  std::vector<fs::path> tools_;
  std::map<std::string, std::string> environment_;
  std::string library_path_;
  std::vector<std::string> library_options_;
};

}  // namespace warpmark::builder
