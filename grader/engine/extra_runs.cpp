#include <fmt/format.h>

#include <algorithm>

#include "engine/bench.hpp"
#include "sandbox/control_group.hpp"
#include "spec/toolchain_file.hpp"

// The Bench's work for checks that ask for runs with other toolchains.
namespace warpmark::engine {

Workshop& Bench::workshop_for(const std::string& toolchain) {
  if (!extra_workshops_.contains(toolchain)) {
    if (program_.plan.files.empty())
      program_.place.fail("a check builds this program with another toolchain. List its `files`.");
    toolchain::Plan plan = program_.plan;
    plan.recipe =
        spec::load_toolchain(toolchain, assignment_.folder, program_.arguments, program_.place);
    Workshop& added = extra_workshops_
                          .try_emplace(toolchain, submission_, std::move(plan), nullptr,
                                       assignment_.secret_folders(), options_, owner_)
                          .first->second;
    added.share_build_of(workshop_);
  }
  Workshop& workshop = extra_workshops_.at(toolchain);
  if (workshop.build().programs.empty()) {
    throw CannotRun(fmt::format("the {} builds, but not with the toolchain '{}' ({}).",
                                owner_ == "submission" ? "program" : "reference solution",
                                toolchain, workshop.build().error.message));
  }
  return workshop;
}

void Bench::run_extra(const checks::ExtraRun& extra, const spec::Case& test_case, bool compares,
                      Trials& trials, std::vector<checks::Trial>& done) {
  run_turns(workshop_for(extra.toolchain), {{&test_case}}, trials.runs);
  const std::vector<runner::Run>& own = trials.runs.back();
  if (compares)
    reference().run_turns(reference().workshop_for(extra.toolchain), {{&test_case}}, trials.runs);
  done.emplace_back(program_, test_case, test_case.draw(options_.seed), own,
                    compares ? &trials.runs.back().front() : nullptr)
      .toolchain = extra.toolchain;
}

std::optional<result::Finding> Bench::run_extras(const checks::ProgramCheck& check, bool quick,
                                                 Trials& trials) {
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
      if (!extra.is_optional && !lack) lack = not_run(problem, 0);
    }
  }
  return lack;
}

}  // namespace warpmark::engine
