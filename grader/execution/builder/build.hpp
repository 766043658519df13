#pragma once

#include <string>
#include <vector>

#include "execution/builder/diagnostics.hpp"
#include "execution/builder/resource_usage.hpp"
#include "execution/builder/toolchain.hpp"
#include "submission/submission.hpp"

namespace warpmark::builder {

struct Program {
  /// The build tree on the host, and the executable relative to it.
  fs::path folder;
  fs::path executable;
  /// What the student knows it as.
  std::string name;
  /// The dynamic symbols it needs.
  std::vector<std::string> imports;
  RegisterCounts registers;
  /// The files that a Plan lists, by name; each run finds them in its working folder.
  std::map<std::string, std::string> inputs;

  bool has_kernels() const;
};

struct Build {
  bool has_sources = true;
  /// More than one if the submission holds several programs with kernels.
  std::vector<Program> programs;
  /// Why there is no program.
  BuildError error;
  /// Why the submission's own build file was passed over, if it was.
  std::string detour;
  /// Set when the build names an architecture that this toolkit itself would reject.
  std::string dropped_architecture;
  /// What did build, where the source with the `error` may have been meant in its place.
  std::vector<Program> programs_beside_error;
};

/// Whether program text seems to define or launch a kernel. No mark rests on this alone.
bool mentions_kernels(std::string_view text);

/// The student's file for one that a Plan lists: anywhere, in any letter case, or with ".txt".
std::optional<fs::path> find_listed(const submission::Submission& submission, const fs::path& name);

/// Builds a copy of the submission below `scratch`: by its Makefile or CMakeLists.txt, and from
/// its sources alone where there is none or where that gives no program with kernels.
Build build(const submission::Submission& submission, const Toolchain& toolchain,
            const fs::path& scratch);
/// The same for a plan without files. Else it builds only those, with the plan's harness.
Build build(const submission::Submission& submission, const plan::Plan& plan,
            const Toolchain& toolchain, const fs::path& scratch);

/// The submission's lines for addresses in the program, innermost first, inlined calls included.
void resolve_lines(const Program& program, const Toolchain& toolchain,
                   const std::vector<trace::Stack*>& stacks);

}  // namespace warpmark::builder
