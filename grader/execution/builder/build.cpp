#include "execution/builder/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "execution/builder/blame.hpp"
#include "execution/builder/loose_sources.hpp"
#include "execution/builder/windows_files.hpp"
#include "submission/includes.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

struct Attempt {
  std::vector<Program> programs;
  std::optional<BuildError> error;
};

/// Ranks an error by how much it says about the student's code. The highest is reported.
int weight_of(const BuildError& error, bool is_of_build_file) {
  const bool is_placed = !error.where.file.empty();
  if (!error.toolkit_change.empty()) return is_placed ? 7 : 4;
  // The lenient build has -rdc=true, so its own error says more.
  if (contains(error.message, "requires separate compilation")) return 3;
  if (error.stage == BuildError::Compiling && is_placed) return error.is_in_cuda_code() ? 6 : 5;
  if (error.stage == BuildError::Compiling && !is_of_build_file) return 3;
  if (!error.missing_file.empty()) return 2;
  return is_placed ? 1 : 0;
}

class WholeBuild {
 public:
  WholeBuild(const submission::Submission& submission, const Toolchain& toolchain, fs::path scratch)
      : submission_(submission), toolchain_(toolchain), scratch_(std::move(scratch)) {
    for (const fs::path& file : submission.files) {
      if (!submission.only_source && submission::is_c_text(proper_name(file)))
        wanted_ = std::max(wanted_, use_in(file));
    }
  }

  Build run() {
    if (submission_.only_source) {
      try_ways_for(*submission_.only_source);
    } else {
      try_make();
      try_cmake();
      const std::vector<fs::path> plain = loose_sources_of(submission_, false);
      const std::vector<fs::path> all = loose_sources_of(submission_, true);
      try_sources(plain);
      if (all != plain) try_sources(all);
    }
    if (result_.programs.empty()) use_fallback();
    if (!result_.programs.empty()) result_.error = {};
    result_.detour = join(detours_, ", and ");
    return std::move(result_);
  }

 private:
  using Way = std::function<std::optional<BuildError>(Workspace&)>;
  using BuildFileWay = std::function<std::optional<BuildError>(Workspace&, const fs::path&)>;

  CudaUse use_in(const fs::path& file) const {
    const std::string text = decode_text(submission_.read(file));
    if (mentions_kernels(text)) return CudaUse::Kernels;
    return is_cuda_text(file) && contains(text, "cuda") ? CudaUse::Runtime : CudaUse::None;
  }

  /// CMake comes last: the user's options reach only nvcc, and CMake builds every program.
  void try_ways_for(const fs::path& source) {
    const bool has_make = find_program("make").has_value();
    if (has_make && is_cuda_text(source)) try_make();
    try_sources({source});
    if (has_make && !is_cuda_text(source)) try_make();
    if (has_make && find_program("cmake")) try_cmake();
    if (!result_.programs.empty() || result_.error.stage != BuildError::Linking) return;
    if (const auto sources = with_helpers(submission_); sources.size() > 1) try_sources(sources);
  }

  void try_make() {
    try_build_file("Makefile|GNUmakefile", [&](Workspace& workspace, const fs::path& makefile) {
      last_make_.emplace(workspace, makefile);
      return build_by_make(workspace, makefile, submission_.only_source);
    });
  }

  void try_cmake() { try_build_file("CMakeLists.txt", build_by_cmake); }

  bool is_in_cpu_only_source(const BuildError& error) const {
    const fs::path file = error.where.file;
    return wanted_ != CudaUse::None && plan::is_source(proper_name(file)) && !is_cuda_text(file) &&
           std::ranges::count(submission_.files, file) > 0 && use_in(file) == CudaUse::None;
  }

  bool counts(const Attempt& attempt) const {
    return !attempt.programs.empty() && cuda_use_of(attempt.programs.front()) >= wanted_;
  }

  /// Returns true if the source that failed to compile may be the intended program.
  bool has_rival(const Attempt& attempt, bool is_of_build_file) const {
    return attempt.error && attempt.error->stage == BuildError::Compiling &&
           weight_of(*attempt.error, is_of_build_file) > 2 &&
           !is_in_cpu_only_source(*attempt.error);
  }

  void weigh(const BuildError& error, bool is_of_build_file) {
    if (!error.refused_feature.empty()) refused_feature_ = error.refused_feature;
    if (!error.missing_toolkit_header.empty()) lacks_header_ = error;
    const bool is_misspelt = std::ranges::any_of(submission_.files, [&](const fs::path& file) {
      return is_same_name(file.filename(), fs::path(error.missing_file).filename());
    });
    const int weight =
        is_misspelt && error.where.file.empty() ? 0 : weight_of(error, is_of_build_file);
    // Every attempt reaches the real error unless it fails earlier, so the later line wins.
    const trace::SourceLine& known = result_.error.where;
    const bool got_further = error.where.file == known.file && error.where.line > known.line;
    if (weight < error_weight_ || (weight == error_weight_ && !got_further)) return;
    result_.error = error;
    error_weight_ = weight;
  }

  Attempt attempt(const Way& way, bool is_of_build_file) {
    Workspace workspace(submission_, toolchain_, scratch_ / fmt::format("build{}", attempts_++));
    Attempt made{.error = way(workspace)};
    made.programs = workspace.programs();
    const std::optional<fs::path>& source = submission_.only_source;
    if (source && is_of_build_file) {
      const auto own = std::ranges::find_if(
          made.programs, [&](const Program& each) { return workspace.starts_in(each, *source); });
      made.programs = own == made.programs.end() ? std::vector<Program>() : std::vector{*own};
    }
    // Other failures in the folder do not matter if the requested program was built.
    if (source && !made.programs.empty()) made.error.reset();
    if (!made.error && made.programs.empty()) made.error = workspace.error();
    if (Toolchain::cuda_major() >= 13 && !workspace.old_target().empty()) {
      result_.dropped_architecture = fmt::format(
          "The build asks for {}, but CUDA 13 dropped the architectures below sm_75. warpmark "
          "builds for its own GPU; elsewhere, name a newer one.",
          workspace.old_target());
    }
    if (made.error && !(source && is_of_build_file)) weigh(*made.error, is_of_build_file);
    const bool is_in_doubt = has_rival(made, is_of_build_file);
    if (!counts(made)) {
      if (!made.error && without_kernels_.empty()) without_kernels_ = made.programs;
    } else if (!made.error || (is_of_build_file && !is_in_doubt)) {
      result_.programs = made.programs;
    } else if (!partial_ || (is_partial_in_doubt_ && !is_in_doubt)) {
      partial_ = made;
      is_partial_in_doubt_ = is_in_doubt;
    }
    return made;
  }

  /// Tries the build file as it is, and then with its file names spelt as they are on disk.
  void try_build_file(std::string_view names, const BuildFileWay& way) {
    const auto file = std::ranges::find_if(submission_.files, [&](const fs::path& each) {
      return is_one_of(proper_name(each).filename().string(), names);
    });
    if (file == submission_.files.end() || !result_.programs.empty()) return;
    const bool is_misnamed = has_misspelt_names(submission_);
    Attempt last;
    for (const bool respells : {false, true}) {
      if (respells && !is_misnamed) break;
      last = attempt(
          [&](Workspace& workspace) {
            if (respells) respell_names(workspace.folder(), submission_.files);
            return way(workspace, respells ? proper_name(*file) : *file);
          },
          true);
      if (!result_.programs.empty()) return;
    }
    if (submission_.only_source && last.error.value().stage == BuildError::Other) return;
    detours_.push_back(!last.error
                           ? fmt::format("{} makes no program with kernels", file->string())
                           : fmt::format("{} {} here ({}{}{})", file->string(),
                                         last.programs.empty() ? "made no program" : "failed",
                                         last.error->message,
                                         last.error->toolkit_change.empty() ? "" : "; ",
                                         last.error->toolkit_change));
  }

  void try_sources(const std::vector<fs::path>& sources) {
    if (sources.empty() || !result_.programs.empty()) return;
    const Macros macros = last_make_ ? macros_of(last_make_->first, last_make_->second) : Macros();
    for (const bool lenient : {false, true}) {
      for (const bool defines : {true, false}) {
        if (defines && macros.empty()) continue;
        const Way way = [&](Workspace& workspace) {
          return build_loose_sources(workspace, submission_, sources, defines ? macros : Macros(),
                                     lenient);
        };
        sources_are_sound_ = !attempt(way, false).error;
        if (!result_.programs.empty() || (sources_are_sound_ && !defines)) return;
      }
    }
  }

  void use_fallback() {
    if (partial_ && !is_partial_in_doubt_) {
      result_.programs = partial_->programs;
      detours_.push_back(
          fmt::format("Not every source builds ({})", partial_->error.value().message));
    } else if (partial_) {
      result_.programs_beside_error = partial_->programs;
    } else if (!without_kernels_.empty() &&
               (sources_are_sound_ || is_in_cpu_only_source(result_.error))) {
      result_.programs = without_kernels_;
      std::erase_if(detours_, [](const std::string& text) { return text.ends_with("kernels"); });
    } else {
      expect_toolkit_header(lacks_header_);
      expect_working_compiler(result_.error, toolchain_, scratch_);
      refuse_feature(refused_feature_, toolchain_);
    }
  }

  const submission::Submission& submission_;
  const Toolchain& toolchain_;
  const fs::path scratch_;
  /// The sources mention this much CUDA. A program that uses less may be only a CPU version.
  CudaUse wanted_ = CudaUse::None;
  int attempts_ = 0;
  std::optional<std::pair<Workspace, fs::path>> last_make_;

  Build result_;
  int error_weight_ = -1;
  std::vector<std::string> detours_;
  std::string refused_feature_;
  BuildError lacks_header_;
  /// This attempt gave an acceptable program, although another of its sources failed.
  std::optional<Attempt> partial_;
  bool is_partial_in_doubt_ = false;
  std::vector<Program> without_kernels_;
  bool sources_are_sound_ = false;
};

}  // namespace

bool Program::has_kernels() const {
  return std::ranges::count(imports, "__cudaRegisterFunction") > 0;
}

bool mentions_kernels(std::string_view text) {
  return contains(text, "__global__") || contains(text, "<<<") || contains(text, "thrust::") ||
         contains(text, "cub::");
}

Build build(const submission::Submission& submission, const Toolchain& toolchain,
            const fs::path& scratch) {
  if (loose_sources_of(submission, true).empty()) return {.has_sources = false};
  return WholeBuild(submission, toolchain, scratch).run();
}

}  // namespace warpmark::builder
