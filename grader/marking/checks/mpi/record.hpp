#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpu/trace/trace.hpp"

/// The tracer in execution/tracers/mpi writes a report `mpi.R` for each rank R, with the lines
/// below. Ranks are those of MPI_COMM_WORLD, and -1 is a wildcard.
///
///     start RANKS | section RANKS NAME=VALUE... | end
///     call NAME FAMILY ADDRESS                  the lines after it happen in this call
///     send|buffered|receive|probe ID COMM PEER TAG BYTES
///     collective ID COMM MEMBER...
///     all|any ID... | detach                    it begins to wait; 0 stands for MPI_PROC_NULL
///     done ID [SOURCE TAG] | cancelled ID | freed ID
///     work UNITS
///     changed ID | shared ID ID | error TEXT    a buffer was misused, or MPI refused the call
///     early ID reads|writes|frees FRAME...      the program used the buffer before this call
///     stuck ID...                               it waits for these, and no rank can go on
///     untraced REASON | full
namespace warpmark::checks::mpi {

inline constexpr int kAny = -1;
inline constexpr int kNone = -1;

struct Call {
  std::string name;
  std::string family;
  trace::SourceLine where;
};

struct Operation {
  enum Kind { Send, BufferedSend, Receive, Probe, Collective };
  enum Fate { Open, Done, Freed, Cancelled };
  Kind kind = Send;
  int rank = 0;
  /// The call is an index into Section::calls.
  int call = 0;
  uint64_t comm = 0;
  /// The peer and the tag are as requested, so they may be wildcards.
  int peer = kAny;
  int tag = kAny;
  int64_t bytes = 0;
  std::vector<int> members;
  Fate fate = Open;
  /// A completed receive or probe has the actual source and tag of its message here.
  int source = kAny;
  int source_tag = kAny;
  /// The match indexes Section::operations, or Section::meetings for a collective.
  int match = kNone;

  bool is_send() const { return kind == Send || kind == BufferedSend; }
  bool accepts(const Operation& send) const;
};

struct Step {
  enum Kind { Post, WaitAll, WaitAny, Detach, Done, Work };
  Kind kind = Post;
  int call = 0;
  /// The operations are indices into Section::operations.
  std::vector<int> operations;
  int64_t work = 0;
};

struct Stall {
  int rank = 0;
  int call = 0;
  std::vector<int> operations;
};

struct Mishap {
  enum Kind { Error, ChangedBuffer, SharedBuffer, EarlyUse };
  Kind kind = Error;
  int rank = 0;
  int call = 0;
  /// This call started the operation that owns the buffer.
  int other_call = 0;
  /// The text is MPI's error message, or the verb of an early use.
  std::string text;
  trace::SourceLine used_at;
};

struct Section {
  int size = 0;
  std::vector<std::pair<std::string, double>> values;
  /// Entry 0 stands for an unknown call.
  std::vector<Call> calls{{"an MPI call"}};
  std::vector<Operation> operations;
  /// A meeting groups the operations of the ranks that made the same collective call.
  std::vector<std::vector<int>> meetings;
  /// The steps are indexed by rank.
  std::vector<std::vector<Step>> steps;
  std::vector<Stall> stalls;
  std::vector<Mishap> mishaps;
  size_t ranks_ended = 0;

  bool is_whole() const { return ranks_ended == steps.size(); }
  const Call& call_of(const Operation& operation) const { return calls[operation.call]; }
  std::string describe() const;
};

struct Record {
  std::vector<Section> sections;
  /// The gap says why calls are missing from the sections. It is empty for a complete record.
  std::string gap;
};

Record read_record(const std::map<std::string, std::string>& reports,
                   const std::function<trace::SourceLine(uint64_t)>& line_at);

/// Pairs sends with receives by MPI's ordering rules, and groups the collective calls.
void match(Section& section);

std::string describe(const Call& call);

}  // namespace warpmark::checks::mpi
