#pragma once

#include "models/functions.hpp"

namespace warpmark::models {

Worked parallel_efficiency(Quantity speedup, Quantity cores);
Worked total_overhead(Quantity serial_time, Quantity parallel_time, Quantity cores);

/// `serial` is the serial share of the time on one core.
Worked amdahl_speedup(Quantity serial, Quantity cores);
Worked amdahl_cores(Quantity serial, Quantity speedup);
Worked amdahl_serial_share(Quantity speedup, Quantity cores);
/// `serial` is the serial share of the time on all cores.
Worked gustafson_speedup(Quantity serial, Quantity cores);

/// Fetching each chunk of iterations costs `overhead`.
Worked chunk_efficiency(Quantity chunk, Quantity iteration, Quantity overhead);
Worked least_chunk(Quantity efficiency, Quantity iteration, Quantity overhead);

/// Each worker gets a block of neighbouring tasks; the first blocks are the longer ones.
Worked block_schedule_time(const List& tasks, Quantity workers);
Worked task_pool_time(const List& tasks, Quantity workers);
Worked pipeline_time(const List& stages, Quantity items);
/// The model assumes a steady state. A task costs the master `handling`, and a worker `handling`
/// plus `work`.
Worked master_worker_time(Quantity tasks, Quantity handling, Quantity work, Quantity workers);

void add_speedup_functions(FunctionTable& table);

}  // namespace warpmark::models
