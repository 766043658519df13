#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"

namespace warpmark::plan {

enum class Device { Virtual, Gpu };

struct GivenFile {
  /// The name is a path below the folder that all of the harness's files have in common.
  std::string name;
  std::string text;
  /// The path is empty for a generated file.
  fs::path path;
};

/// A CaseFile stays on disk, since a data set may be large.
struct CaseFile {
  /// This is the file's path in a run's working folder.
  std::string name;
  fs::path path;

  std::string digest() const;
};

/// A Recipe is a parsed toolchain file (specs/toolchains), for programs that run on the host.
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
  /// The CPU time limit is multiplied by this factor.
  double slowdown = 1;
  /// The self-test is a correct program's source, or empty. If it fails, the machine is at fault.
  std::string self_test;
};

struct MissingToolchain : CannotRun {
  using CannotRun::CannotRun;
};

struct Plan {
  /// If no student files are listed, the whole submission is built, by its build file if any.
  std::vector<std::string> files;
  std::vector<GivenFile> harness;
  /// A plan without a recipe builds a CUDA program.
  std::optional<Recipe> recipe;
  /// These folders of the harness are searched for headers, and their files are also found by
  /// their plain names in a run.
  std::set<std::string> harness_folders;
  /// If this shell command is set, it builds the harness with the student's files laid over it.
  std::string build_command;
  std::string executable;
  /// The build then lists the functions and instructions that the student's code uses.
  bool lists_uses = false;
  /// These are the template's headers among `files`. Each serves a submission that lacks its own.
  std::vector<GivenFile> spare_headers;

  /// The first hash covers the inputs of the build, and the second also the settings of its runs.
  std::string build_fingerprint() const;
  std::string fingerprint() const;
};

/// Returns the NAME of each {NAME}. A shell's ${NAME} is not a placeholder.
std::vector<std::string> placeholders_in(const std::string& text);
/// Placeholders without a value stay as they are.
std::string with_values(std::string text, const std::map<std::string, std::string>& values);

bool is_source(const fs::path& file);

fs::path harness_library();

}  // namespace warpmark::plan
