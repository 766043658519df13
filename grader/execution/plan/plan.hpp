#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"

/// What a spec says about a build.
namespace warpmark::plan {

enum class Device { Virtual, Gpu };

/// A file that the spec or a toolchain brings.
struct GivenFile {
  std::string name;
  std::string text;
  /// Empty for one that was generated.
  fs::path path;
};

/// A toolchain for programs that run on the host, as its file describes it.
struct Recipe {
  std::string name;
  std::string title;
  std::string compiler;
  std::vector<std::string> flags;
  std::vector<std::string> libraries;
  std::vector<GivenFile> sources;
  std::vector<std::string> launcher;
  std::map<std::string, std::string> environment;
  std::vector<std::string> binds;
  std::vector<std::string> needs;
  std::string install;
  /// A factor on the limit of CPU time.
  double slowdown = 1;
  /// The source of a right program, if any. Where that fails to run too, the machine is at fault.
  std::string self_test;
};

struct MissingToolchain : CannotRun {
  using CannotRun::CannotRun;
};

struct Plan {
  /// The student's. With none, the submission is built by its build file or from all its sources.
  std::vector<std::string> files;
  std::vector<GivenFile> harness;
  /// With none, it is a CUDA program.
  std::optional<Recipe> recipe;

  /// Hashes of all that bears on the executable, and of that and all that bears on its runs.
  std::string build_fingerprint() const;
  std::string fingerprint() const;
};

/// The NAMEs of the text's {NAME}s. A shell's ${NAME} is none.
std::vector<std::string> placeholders_in(const std::string& text);
/// Leaves those that have no value.
std::string with_values(std::string text, const std::map<std::string, std::string>& values);

bool is_source(const fs::path& file);

/// <warpmark/harness.hpp> and its like.
fs::path harness_library();

}  // namespace warpmark::plan
