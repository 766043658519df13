#include "execution/cache/tools.hpp"

#include <fmt/format.h>

#include <mutex>

#include "execution/builder/fingerprint.hpp"
#include "execution/cache/cached_program.hpp"
#include "sandbox/confinement.hpp"
#include "support/hash.hpp"

namespace warpmark::cache {
namespace {

int architecture_of(const models::Machine& machine) {
  return static_cast<int>(machine.number("gpu.architecture"));
}

std::optional<std::string> hash_tools(const plan::Plan& plan, const models::Machine* machine,
                                      plan::Device device) {
  try {
    Hash hash;
    hash.add(builder::fingerprint_of(toolchain_for(plan, machine, device, {})));
    hash.add(sandbox::name_of(sandbox::level_in_force()));
    // The card's UUID is left out, so that the nodes of a cluster agree.
    if (const card::Card* card = plan.recipe ? nullptr : card_for(device))
      hash.add(card->name).add(card->driver).add(card->library.filename().native());
    return hash.finish();
  } catch (const CannotRun&) {
    return std::nullopt;
  }
}

}  // namespace

builder::Toolchain toolchain_for(const plan::Plan& plan, const models::Machine* machine,
                                 plan::Device device, std::vector<fs::path> hidden) {
  if (plan.recipe) return {*plan.recipe, std::move(hidden)};
  const card::Card* card = card_for(device);
  return {card ? card->architecture : architecture_of(*machine),
          std::move(hidden),
          {.is_for_a_card = card != nullptr}};
}

std::optional<std::string> machine_fingerprint(const plan::Plan& plan,
                                               const models::Machine* machine,
                                               plan::Device device) {
  static std::mutex mutex;
  static std::map<std::string, std::optional<std::string>> known;
  const std::string key =
      plan.recipe ? plan::Plan{.recipe = plan.recipe}.fingerprint()
                  : fmt::format("{} {}", architecture_of(*machine), static_cast<int>(device));
  const std::scoped_lock lock(mutex);
  if (!known.contains(key)) known.emplace(key, hash_tools(plan, machine, device));
  return known.at(key);
}

}  // namespace warpmark::cache
