#pragma once

#include <optional>
#include <string>

#include "execution/builder/toolchain.hpp"
#include "execution/cache/context.hpp"
#include "models/machine.hpp"

namespace warpmark::cache {

/// `machine` is null for a host program. Throws CannotRun.
builder::Toolchain toolchain_for(const plan::Plan& plan, const models::Machine* machine,
                                 plan::Device device, std::vector<fs::path> hidden);

/// Hashes the toolchain, the sandbox level and a real card with its driver, once per process.
/// Returns nullopt if the compiler or the card is missing.
std::optional<std::string> machine_fingerprint(const plan::Plan& plan,
                                               const models::Machine* machine, plan::Device device);

}  // namespace warpmark::cache
