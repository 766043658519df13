#pragma once

#include <string>
#include <vector>

#include "execution/builder/diagnostics.hpp"
#include "execution/builder/resource_usage.hpp"
#include "execution/builder/toolchain.hpp"
#include "gpu/trace/uses.hpp"
#include "submission/submission.hpp"

namespace warpmark::builder {

struct Program {
  /// `folder` is the build tree on the host, and `executable` is relative to it.
  fs::path folder;
  fs::path executable;
  std::string name;
  std::vector<std::string> imports;
  trace::ResourceTable resources;
  /// Each run finds these files, which a Plan lists, in its working folder.
  std::map<std::string, std::string> inputs;
  /// The lab's own build made these shared libraries, which are relative to `folder`.
  std::vector<fs::path> libraries;
  /// The list is empty unless the plan asks for it.
  std::vector<trace::Use> uses;

  bool has_kernels() const;
};

struct Build {
  bool has_sources = true;
  std::vector<Program> programs;
  BuildError error;
  /// The detour says why the submission's own build file was not used; it is empty otherwise.
  std::string detour;
  /// This note is set if the build names an architecture that the toolkit no longer supports.
  std::string dropped_architecture;
  /// These programs did build, but the source with the `error` may be the intended one.
  std::vector<Program> programs_beside_error;
};

/// The result is a guess from the text, and no mark rests on it alone.
bool mentions_kernels(std::string_view text);

/// Finds a file that a Plan lists in any folder, in any letter case, or with ".txt" appended.
std::optional<fs::path> find_listed(const submission::Submission& submission, const fs::path& name);

/// Builds a copy of the submission below `scratch` by its Makefile or CMakeLists.txt. Falls back to
/// the sources alone if that gives no program with kernels.
Build build(const submission::Submission& submission, const Toolchain& toolchain,
            const fs::path& scratch);
/// Builds the plan's files with its harness, or the whole submission if the plan lists none.
Build build(const submission::Submission& submission, const plan::Plan& plan,
            const Toolchain& toolchain, const fs::path& scratch);

/// Fills in each stack's lines in the submission, innermost first, inlined calls included.
void resolve_lines(const Program& program, const Toolchain& toolchain,
                   const std::vector<trace::Stack*>& stacks);

}  // namespace warpmark::builder
