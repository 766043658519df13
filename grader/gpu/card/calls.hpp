#pragma once

#include <map>
#include <vector>

#include "gpu/card/ordering.hpp"
#include "gpu/trace/probe_log.hpp"

namespace warpmark::card {

/// Converts the probe's call records to the trace calls that the virtual GPU would write.
class CallReader {
 public:
  CallReader(trace::Trace& trace, uint64_t began) : trace_(trace), began_(began) {}

  /// Throws std::out_of_range for a malformed record.
  void read(const trace::ProbeRecord& record);
  void finish();

 private:
  struct Event {
    Ordering::Node node = 0;
    bool keeps_time = false;
  };
  /// One CUDA call maps to several trace calls when it launches a graph.
  struct Work {
    std::vector<size_t> calls;
    std::vector<std::pair<double, double>> spans;
    double held_until = 0;
  };

  double seconds_of(uint64_t time) const;
  trace::Allocation* allocation_at(uint64_t address) const;
  bool is_on_device(uint64_t address) const;
  trace::CallKind kind_of_copy(const trace::ProbeRecord& record) const;
  trace::Refusal refusal_of_copy(const trace::ProbeRecord& record) const;
  void describe(const trace::ProbeRecord& record, trace::Call& call);
  void order(const trace::ProbeRecord& record, trace::Call& call);
  void blame_a_kernel(int error);
  void mark(bool begins, double time);
  void add(const trace::Call& call);

  trace::Trace& trace_;
  uint64_t began_;
  Ordering ordering_;
  std::map<uint64_t, Event> events_;
  std::map<uint32_t, Work> work_;
  int last_launch_ = -1;
  std::optional<trace::Section> open_section_;
  bool is_in_error_ = false;
  size_t clock_reads_in_a_row_ = 0;
};

}  // namespace warpmark::card
