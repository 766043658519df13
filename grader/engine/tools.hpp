#pragma once

#include <optional>
#include <string>

#include "engine/options.hpp"
#include "spec/assignment.hpp"
#include "toolchain/toolchain.hpp"

/// The tools that builds and runs are made with, and whether they have changed.
namespace warpmark::engine {

/// A host program has no `machine`. Throws CannotRun.
toolchain::Toolchain toolchain_for(const toolchain::Plan& plan, const models::Machine* machine,
                                   Device device, std::vector<fs::path> hidden);

/// Of the toolchain, the way of confinement, and a real card with its driver. Nothing where the
/// compiler or the card is missing. Each is worked out once in a process.
std::optional<std::string> machine_fingerprint(const toolchain::Plan& plan,
                                               const models::Machine* machine, Device device);

/// Changes when any tool that the chosen parts use does, warpmark's own helpers included. A missing
/// tool is no error.
std::string tools_fingerprint(const spec::Assignment& assignment, const Options& options);

}  // namespace warpmark::engine
