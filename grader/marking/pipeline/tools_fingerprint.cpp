#include "marking/pipeline/tools_fingerprint.hpp"

#include "execution/builder/fingerprint.hpp"
#include "execution/cache/tools.hpp"
#include "marking/checks/check.hpp"
#include "marking/spec/reference_program.hpp"
#include "marking/spec/toolchain_file.hpp"
#include "support/hash.hpp"

namespace warpmark::pipeline {
namespace {

std::vector<plan::Plan> plans_of(const spec::Assignment& assignment, const spec::Part& part,
                                 const spec::Program& program) {
  std::vector<plan::Plan> plans{program.plan};
  if (const auto other = spec::reference_program(program, assignment)) plans.push_back(other->plan);
  for (const checks::ProgramCheck& check : checks::make_checks(assignment, part).on_runs) {
    for (const checks::ExtraRun& extra : check.extra_runs) {
      plans.push_back({.recipe = spec::load_toolchain(extra.toolchain, assignment.folder,
                                                      program.arguments, program.place)});
    }
  }
  return plans;
}

}  // namespace

std::string tools_fingerprint(const spec::Assignment& assignment, const Options& options) {
  Hash hash;
  for (const spec::Part* part : assignment.chosen_parts(options.parts)) {
    if (!part->program) continue;
    hash.add(builder::own_fingerprint());
    for (const plan::Plan& plan : plans_of(assignment, *part, *part->program)) {
      // A cluster's login node may have the compiler but no card.
      for (const plan::Device device : {plan::Device::Virtual, options.device})
        hash.add(
            cache::machine_fingerprint(plan, part->program->machine, device).value_or("missing"));
    }
  }
  return hash.finish();
}

}  // namespace warpmark::pipeline
