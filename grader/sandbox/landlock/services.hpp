#pragma once

#include <functional>
#include <map>
#include <vector>

#include "sandbox/filter.hpp"
#include "sandbox/landlock/call.hpp"
#include "sandbox/landlock/view.hpp"

namespace warpmark::landlock {

/// A Service is the tracer's handler for one system call.
struct Service {
  std::function<void(Call&)> on_entry;
  /// This hook maps the kernel's result to the one that the job sees.
  std::function<long(const Call&, long)> on_return;
  /// If this condition is set, calls that fail it go straight to the kernel.
  std::optional<sandbox::Filter::Condition> when;
};
using Services = std::map<long, Service>;

void serve_paths(Services& services, const View& view);
/// Landlock does not guard a file's mode, times and length, so the tracer changes them itself.
void serve_attributes(Services& services, const View& view);
/// A job may signal and reschedule only its own processes.
void serve_processes(Services& services);
/// A job's sockets may reach only one another.
void serve_sockets(Services& services);

/// Denies what namespaces would have made harmless, and what would bypass the services.
void deny_the_rest(sandbox::Filter& filter);

}  // namespace warpmark::landlock
