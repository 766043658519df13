#pragma once

#include "service/jobs/order.hpp"
#include "service/term/queue.hpp"
#include "service/term/term.hpp"

/// These functions turn a queued job into an order, and its outcome into rows of the gradebook.
namespace warpmark::jobs {

void write_order(term::Store& store, const term::Assignment& assignment, const term::Job& job,
                 const fs::path& folder);
uint64_t memory_for(const term::Assignment& assignment, const term::Job& job);

/// `run` is the one that was wanted when the job started. Work whose job failed becomes `not-run`.
void store_outcome(term::Term& term, const term::Job& job, const gradebook::Run& run,
                   const Outcome& outcome);

}  // namespace warpmark::jobs
