#include "engine/tools.hpp"

#include <fmt/format.h>

#include <mutex>

#include "checks/check.hpp"
#include "engine/workshop.hpp"
#include "sandbox/confinement.hpp"
#include "spec/reference_program.hpp"
#include "spec/toolchain_file.hpp"
#include "support/hash.hpp"
#include "toolchain/fingerprint.hpp"

namespace warpmark::engine {
namespace {

int architecture_of(const models::Machine& machine) {
  return static_cast<int>(machine.number("gpu.architecture"));
}

std::optional<std::string> look_at_tools(const toolchain::Plan& plan,
                                         const models::Machine* machine, Device device) {
  try {
    Hash hash;
    hash.add(toolchain::fingerprint_of(toolchain_for(plan, machine, device, {})));
    hash.add(sandbox::name_of(sandbox::level_in_force()));
    // Not its serial number, which tells the nodes of a cluster apart.
    if (const card::Card* card = plan.recipe ? nullptr : card_for(device))
      hash.add(card->name).add(card->driver).add(card->library.filename().native());
    return hash.finish();
  } catch (const CannotRun&) {
    return std::nullopt;
  }
}

/// The part's own, its reference's, and those of its checks' extra runs.
std::vector<toolchain::Plan> plans_of(const spec::Assignment& assignment, const spec::Part& part,
                                      const spec::Program& program) {
  std::vector<toolchain::Plan> plans{program.plan};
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

toolchain::Toolchain toolchain_for(const toolchain::Plan& plan, const models::Machine* machine,
                                   Device device, std::vector<fs::path> hidden) {
  if (plan.recipe) return {*plan.recipe, std::move(hidden)};
  const card::Card* card = card_for(device);
  return {card ? card->architecture : architecture_of(*machine),
          std::move(hidden),
          {.links_libraries = card != nullptr}};
}

std::optional<std::string> machine_fingerprint(const toolchain::Plan& plan,
                                               const models::Machine* machine, Device device) {
  static std::mutex mutex;
  static std::map<std::string, std::optional<std::string>> known;
  const std::string key =
      plan.recipe ? toolchain::Plan{.recipe = plan.recipe}.fingerprint()
                  : fmt::format("{} {}", architecture_of(*machine), static_cast<int>(device));
  const std::scoped_lock lock(mutex);
  if (!known.contains(key)) known.emplace(key, look_at_tools(plan, machine, device));
  return known.at(key);
}

std::string tools_fingerprint(const spec::Assignment& assignment, const Options& options) {
  Hash hash;
  for (const spec::Part* part : assignment.chosen_parts(options.parts)) {
    if (!part->program) continue;
    hash.add(toolchain::own_fingerprint());
    for (const toolchain::Plan& plan : plans_of(assignment, *part, *part->program)) {
      // The node from which a cluster is driven may have the compiler and no card.
      for (const Device device : {Device::Virtual, options.device})
        hash.add(machine_fingerprint(plan, part->program->machine, device).value_or("missing"));
    }
  }
  return hash.finish();
}

}  // namespace warpmark::engine
