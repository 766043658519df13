#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace warpmark::sandbox {

/// Starts a program with no environment, in a process group of its own, to end with its caller.
/// It has the given descriptors, by the number they get, and else only standard input. It first
/// joins the cgroups behind `entrances`.
pid_t spawn(std::vector<std::string> words, const std::map<int, Descriptor>& descriptors,
            const std::vector<int>& entrances);

}  // namespace warpmark::sandbox
