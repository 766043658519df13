#include "support/serial.hpp"
#include "gpu/trace/settings.hpp"
#include "gpu/trace/trace.hpp"

namespace warpmark::trace {

WARPMARK_FIELDS(SourceLine, file, line)
WARPMARK_FIELDS(Stack, addresses, lines)
WARPMARK_FIELDS(Allocation, address, bytes, kind, outlived)
WARPMARK_FIELDS(Call, kind, stack, issued, returned, start, end, error, refusal, target, source,
                bytes, launch, profile, unwritten_bytes, host_block, host_block_bytes, has_gaps)
WARPMARK_FIELDS(Fault, kind, where, detail, count, fatal, other, reach, hint)
WARPMARK_FIELDS(HostFault, kind, stack, other_stack, message, hint, count, calls_before)
WARPMARK_FIELDS(Effect::Run, begin, end, power, before, after)
WARPMARK_FIELDS(Effect, type, element_bytes, source, target, runs, scattered)
WARPMARK_FIELDS(Launch, kernel, where, store, grid, block, shape, reads, writes, faults,
                replay_skipped, effect)
WARPMARK_FIELDS(Traffic, requests, sectors, ideal_sectors)
WARPMARK_FIELDS(Counters, instructions, thread_instructions, branches, divergent_branches, loads,
                stores, atomics, shared_requests, bank_conflicts)
WARPMARK_FIELDS(WarpAccess, shared, stores, bytes, offsets)
WARPMARK_FIELDS(LineProfile, where, counters, example)
WARPMARK_FIELDS(Occupancy, possible, reached, limit, registers, shared_bytes)
WARPMARK_FIELDS(Movement, global_loads, global_stores, shared_loads, shared_stores, shuffles,
                atomics, lone_loads, has_barrier)
WARPMARK_FIELDS(LibraryUse, name, where, does_work)
WARPMARK_FIELDS(Profile, seconds, bound, bound_seconds, occupancy, counters, l2_bytes, dram_bytes,
                cold_bytes, single_flops, double_flops, lines, movement, libraries, is_routine)
WARPMARK_FIELDS(Crash, signal, stack, address, on_device_memory)
WARPMARK_FIELDS(Section, start, end, first_call, end_call, host_seconds)
WARPMARK_FIELDS(Range, name, depth, start, end, first_call, end_call)
WARPMARK_FIELDS(Trace, format, calls, stacks, allocations, launches, profiles, host_faults, crash,
                sections, ranges, host_seconds, reused_launches, unrecorded_launches, unsupported,
                endless, out_of_host_memory, races_incomplete)
WARPMARK_FIELDS(Slowdown, upload, compute, download)
WARPMARK_FIELDS(Resources, registers, spilled_bytes)
WARPMARK_FIELDS(Settings, machine_name, figures, slowdown, source_root, resources, launch_budget,
                run_budget, block_budget, fast, expected_bytes, adds_host_time, may_be_long,
                reuses_launches, poisons_memory, replay_factor, seed, measures_host)

std::string to_bytes(const Trace& trace) { return to_cbor(trace); }
std::string to_bytes(const Settings& settings) { return to_cbor(settings); }

Trace trace_from(std::string_view bytes) {
  return read_or_fail("the virtual GPU's record", [&] { return from_cbor(bytes).get<Trace>(); });
}

Settings settings_from(std::string_view bytes) { return from_cbor(bytes); }

}  // namespace warpmark::trace
