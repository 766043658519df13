#pragma once

#include <map>
#include <set>
#include <string>

#include "execution/evidence/run.hpp"

namespace warpmark::cache {

/// A release holds the reference's runs in this form, in place of its source. The keys are a case's
/// name and a toolchain, which is empty for the program's own.
using Recording = std::map<std::pair<std::string, std::string>, evidence::Run>;

/// Leaves out what tells how the reference works: its lines, its launches' shapes, and the names of
/// its kernels except `public_kernels`.
std::string to_bytes(Recording recording, const std::set<std::string>& public_kernels);
/// Throws CannotRun.
Recording recording_from(std::string_view bytes);

}  // namespace warpmark::cache
