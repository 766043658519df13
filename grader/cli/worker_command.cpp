#include "cli/worker_command.hpp"

#include "cli/unconfined.hpp"
#include "course/workers/worker.hpp"

namespace warpmark::cli {

ExitStatus worker(const Arguments& arguments) {
  prepare_worker();
  if (arguments.path == ".") {
    workers::serve_coordinator();
  } else {
    workers::work_on_share(arguments.path);
  }
  return kClean;
}

}  // namespace warpmark::cli
