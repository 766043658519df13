#pragma once

#include <optional>
#include <string>

#include "execution/builder/toolchain.hpp"
#include "execution/cache/context.hpp"
#include "models/machine.hpp"

/// The tools that builds and runs are made with, and whether they have changed.
namespace warpmark::cache {

/// A host program has no `machine`. Throws CannotRun.
builder::Toolchain toolchain_for(const plan::Plan& plan, const models::Machine* machine,
                                 plan::Device device, std::vector<fs::path> hidden);

/// Of the toolchain, the way of confinement, and a real card with its driver. Nothing where the
/// compiler or the card is missing. Each is worked out once in a process.
std::optional<std::string> machine_fingerprint(const plan::Plan& plan,
                                               const models::Machine* machine, plan::Device device);

}  // namespace warpmark::cache
