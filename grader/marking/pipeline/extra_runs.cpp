#include <fmt/format.h>

#include <algorithm>

#include "marking/pipeline/program_marker.hpp"
#include "marking/spec/toolchain_file.hpp"
#include "sandbox/control_group.hpp"

namespace warpmark::pipeline {

cache::CachedProgram& ProgramMarker::built_with(const std::string& toolchain) {
  if (!extra_builds_.contains(toolchain)) {
    if (program_.plan.files.empty())
      program_.place.fail("a check builds this program with another toolchain. List its `files`.");
    plan::Plan plan = program_.plan;
    plan.recipe =
        spec::load_toolchain(toolchain, assignment_.folder, program_.arguments, program_.place);
    cache::CachedProgram& added =
        extra_builds_
            .try_emplace(toolchain, submission_, std::move(plan), nullptr,
                         assignment_.secret_folders(), options_.cache_context(), owner_)
            .first->second;
    added.share_build_of(cached_);
  }
  cache::CachedProgram& cached = extra_builds_.at(toolchain);
  if (cached.build().programs.empty()) {
    throw CannotRun(fmt::format("the {} builds, but not with the toolchain '{}' ({}).",
                                owner_ == "submission" ? "program" : "reference solution",
                                toolchain, cached.build().error.message));
  }
  return cached;
}

void ProgramMarker::run_extra(const checks::ExtraRun& extra, const spec::Case& test_case,
                              bool compares, Trials& trials, std::vector<checks::Trial>& done) {
  run_turns(built_with(extra.toolchain), {{&test_case}}, trials.runs);
  const std::vector<evidence::Run>& own = trials.runs.back();
  if (compares)
    reference().run_turns(reference().built_with(extra.toolchain), {{&test_case}}, trials.runs);
  done.emplace_back(program_, test_case, test_case.draw(options_.seed), own,
                    compares ? &trials.runs.back().front() : nullptr)
      .toolchain = extra.toolchain;
}

std::optional<result::Finding> ProgramMarker::run_extras(const checks::ProgramCheck& check,
                                                         bool quick, Trials& trials) {
  std::optional<result::Finding> lack;
  for (const checks::ExtraRun& extra : check.extra_runs) {
    const auto test_case = std::ranges::find(program_.cases, extra.case_name, &spec::Case::name);
    if (test_case == program_.cases.end())
      program_.place.fail(fmt::format("a check needs a case '{}'. Add it.", extra.case_name));
    if (quick && test_case->needs_memory > 0) continue;
    try {
      if (const unsigned cores = sandbox::usable_cores(); cores < extra.least_cores) {
        throw CannotRun(fmt::format(
            "timing the speed-up needs {} cores, and this machine has {}. Mark on a larger one, or "
            "leave it out for everyone with --no-scaling.",
            extra.least_cores, cores));
      }
      run_extra(extra, *test_case, check.needs_reference || extra.needs_reference, trials,
                trials.extra[&check]);
    } catch (const CannotRun& problem) {
      if (!lack) lack = not_run(problem, 0);
    }
  }
  return lack;
}

}  // namespace warpmark::pipeline
