#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "trace/settings.hpp"
#include "trace/trace.hpp"

namespace warpmark::trace {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stack, addresses, lines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Allocation, address, bytes, kind, outlived)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Call, kind, stack, issued, returned, start, end,
                                                error, refusal, target, source, bytes, launch,
                                                profile, unwritten_bytes, host_block,
                                                host_block_bytes, has_gaps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Fault, kind, where, detail, count, fatal, other,
                                                reach, hint)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostFault, kind, stack, other_stack, message, hint, count,
                                   calls_before)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Effect::Run, begin, end, power, before, after)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Effect, type, element_bytes, source, target, runs, scattered)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, kernel, where, store, grid, block, shape, reads, writes,
                                   faults, replay_skipped, effect)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Traffic, requests, sectors, ideal_sectors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Counters, instructions, thread_instructions, branches,
                                   divergent_branches, loads, stores, atomics, shared_requests,
                                   bank_conflicts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WarpAccess, shared, stores, bytes, offsets)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LineProfile, where, counters, example)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Occupancy, possible, reached, limit, registers, shared_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Movement, global_loads, global_stores, shared_loads,
                                   shared_stores, shuffles, atomics, lone_loads, has_barrier)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LibraryUse, name, where, does_work)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Profile, seconds, bound, bound_seconds, occupancy,
                                                counters, l2_bytes, dram_bytes, cold_bytes,
                                                single_flops, double_flops, lines, movement,
                                                libraries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Crash, signal, stack, address, on_device_memory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Trace, format, calls, stacks, allocations, launches,
                                                profiles, host_faults, crash, reused_launches,
                                                unrecorded_launches, unsupported, endless,
                                                out_of_host_memory, races_incomplete)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Slowdown, upload, compute, download)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, machine_name, figures, slowdown, source_root,
                                   registers, launch_budget, run_budget, block_budget, fast,
                                   expected_bytes, adds_host_time, may_be_long, reuses_launches,
                                   poisons_memory, replay_factor, seed)

namespace {

std::string dump(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

template <class T>
T read(std::string_view text) {
  try {
    return nlohmann::json::parse(text).get<T>();
  } catch (const nlohmann::json::exception& error) {
    throw CannotRun(std::string("the virtual GPU's record is unreadable: ") + error.what());
  }
}

}  // namespace

std::string to_json(const Trace& trace) { return dump(nlohmann::json(trace)); }
std::string to_json(const Settings& settings) { return dump(nlohmann::json(settings)); }
Trace trace_from_json(std::string_view text) { return read<Trace>(text); }
Settings settings_from_json(std::string_view text) { return read<Settings>(text); }

}  // namespace warpmark::trace
