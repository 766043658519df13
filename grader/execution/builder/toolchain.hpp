#pragma once

#include <string>
#include <vector>

#include "execution/plan/plan.hpp"
#include "sandbox/sandbox.hpp"

namespace warpmark::builder {

/// Every sandbox mounts the submission's copy here, so this prefix marks the student's lines.
inline constexpr std::string_view kBuildRoot = "/build/";

/// Extras apply to every call of nvcc, including those of a build file.
struct Extras {
  /// The folders are relative to the submission, or below /usr. Host compilers search them too.
  std::vector<fs::path> include_folders;
  std::vector<std::string> options;
  bool is_for_a_card = false;
};

/// A Toolchain makes this machine's compilers usable inside a sandbox.
class Toolchain {
 public:
  /// Throws CannotRun, with the remedy, when nvcc or a host compiler is missing.
  Toolchain(int architecture, std::vector<fs::path> hidden, const Extras& extras = {});
  /// Throws MissingToolchain.
  Toolchain(const plan::Recipe& recipe, std::vector<fs::path> hidden);

  /// Returns the recipe with {prefix} filled in, or null for CUDA.
  const plan::Recipe* recipe() const { return recipe_ ? &*recipe_ : nullptr; }

  sandbox::Job job(std::vector<std::string> command, const fs::path& folder, bool writable) const;
  const std::vector<fs::path>& tools() const { return tools_; }
  static void require(const std::string& tool, const std::string& package);

  static int cuda_major();
  bool is_for_a_card() const { return environment_.contains("WARPMARK_IS_FOR_CARD"); }
  /// Sources without a build file are linked with cuBLAS and its like, as far as they use them.
  const std::vector<std::string>& library_options() const { return library_options_; }
  fs::path cupti() const;

 private:
  /// Mounts the tools (names or paths) and their libraries, and sets PATH and LD_LIBRARY_PATH.
  void mount_tools(std::vector<std::string> names);
  void mount_libraries(std::vector<fs::path> runtime_folders);
  void mount_folder(const fs::path& folder);
  void add_tool(const fs::path& program);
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
