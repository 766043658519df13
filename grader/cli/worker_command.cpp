#include "cli/worker_command.hpp"

#include "batch/worker.hpp"
#include "cli/unconfined.hpp"

namespace warpmark::cli {

ExitStatus worker(const Arguments& arguments) {
  prepare_worker();
  if (arguments.path == ".") {
    batch::serve_coordinator();
  } else {
    batch::work_on_share(arguments.path);
  }
  return kClean;
}

}  // namespace warpmark::cli
