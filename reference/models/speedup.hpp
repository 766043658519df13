#pragma once

#include "models/functions.hpp"

/// Speed-up and its laws, and how long the usual ways of sharing out work take.
namespace warpmark::models {

Worked parallel_efficiency(Quantity speedup, Quantity cores);
/// The time that all cores together spend beyond that of the serial program.
Worked total_overhead(Quantity serial_time, Quantity parallel_time, Quantity cores);

/// `serial` is the serial share of the time on one core.
Worked amdahl_speedup(Quantity serial, Quantity cores);
/// The fewest cores that reach the speed-up.
Worked amdahl_cores(Quantity serial, Quantity speedup);
/// The serial share for which Amdahl's law gives this speed-up: the Karp-Flatt metric.
Worked amdahl_serial_share(Quantity speedup, Quantity cores);
/// `serial` is the serial share of the time on all cores.
Worked gustafson_speedup(Quantity serial, Quantity cores);

/// Of a loop whose every chunk of iterations costs `overhead` to fetch.
Worked chunk_efficiency(Quantity chunk, Quantity iteration, Quantity overhead);
Worked least_chunk(Quantity efficiency, Quantity iteration, Quantity overhead);

/// Each worker gets a block of neighbouring tasks; the first blocks are the longer ones.
Worked block_schedule_time(const List& tasks, Quantity workers);
/// A worker that is free takes the next task.
Worked task_pool_time(const List& tasks, Quantity workers);
Worked pipeline_time(const List& stages, Quantity items);
/// In the steady state. A task takes `handling` of both the master and a worker, and `work` more
/// of the worker.
Worked master_worker_time(Quantity tasks, Quantity handling, Quantity work, Quantity workers);

void add_speedup_functions(FunctionTable& table);

}  // namespace warpmark::models
