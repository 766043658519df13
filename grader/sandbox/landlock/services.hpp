#pragma once

#include <functional>
#include <map>
#include <vector>

#include "sandbox/filter.hpp"
#include "sandbox/landlock/call.hpp"
#include "sandbox/landlock/view.hpp"

namespace warpmark::landlock {

/// What the keeper does at one system call.
struct Service {
  std::function<void(Call&)> on_entry;
  /// Gives the result that the job sees, for the kernel's.
  std::function<long(const Call&, long)> on_return;
  /// Unless this holds, the call goes straight to the kernel.
  std::optional<sandbox::Filter::Condition> when;
};
/// By the call's number.
using Services = std::map<long, Service>;

/// Calls that name a file get the host's path, and those that give a path back, the job's.
void serve_paths(Services& services, const View& view);
/// Landlock does not guard a file's mode, times and length, so the keeper changes them itself.
void serve_attributes(Services& services, const View& view);
/// A job may signal and reschedule only its own processes.
void serve_processes(Services& services);
/// A job's sockets reach only one another.
void serve_sockets(Services& services);

/// Denies what namespaces would have made harmless, and what would get round the services.
void deny_the_rest(sandbox::Filter& filter);

}  // namespace warpmark::landlock
