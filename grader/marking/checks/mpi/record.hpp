#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpu/trace/trace.hpp"

/// What the tracer in specs/toolchains/mpi wrote down. Rank R's report `mpi.R` has these lines, in
/// which ranks are those of MPI_COMM_WORLD and -1 is a wildcard:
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
  /// Index into Section::calls.
  int call = 0;
  uint64_t comm = 0;
  /// As they were asked for.
  int peer = kAny;
  int tag = kAny;
  int64_t bytes = 0;
  std::vector<int> members;
  Fate fate = Open;
  /// Of the message that a receive or a probe got, once it is done.
  int source = kAny;
  int source_tag = kAny;
  /// The other end of the message; for a collective, an index into Section::meetings.
  int match = kNone;

  bool is_send() const { return kind == Send || kind == BufferedSend; }
  /// Whether this receive or probe could get that message.
  bool accepts(const Operation& send) const;
};

struct Step {
  enum Kind { Post, WaitAll, WaitAny, Detach, Done, Work };
  Kind kind = Post;
  int call = 0;
  /// Indices into Section::operations.
  std::vector<int> operations;
  int64_t work = 0;
};

/// A rank that cannot go on.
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
  /// The call that began the operation whose buffer it is.
  int other_call = 0;
  /// MPI's words for an error, or the verb of an early use.
  std::string text;
  trace::SourceLine used_at;
};

struct Section {
  /// How many ranks take part.
  int size = 0;
  std::vector<std::pair<std::string, double>> values;
  /// The first stands for an unknown call.
  std::vector<Call> calls{{"an MPI call"}};
  std::vector<Operation> operations;
  /// The operations of each collective call, of those ranks that made it.
  std::vector<std::vector<int>> meetings;
  /// By rank.
  std::vector<std::vector<Step>> steps;
  std::vector<Stall> stalls;
  std::vector<Mishap> mishaps;
  size_t ranks_ended = 0;

  bool is_whole() const { return ranks_ended == steps.size(); }
  const Call& call_of(const Operation& operation) const { return calls[operation.call]; }
  /// "With 8 ranks (root = 3)"
  std::string describe() const;
};

struct Record {
  /// With their messages matched.
  std::vector<Section> sections;
  /// Unless empty, why the sections have no more than some of their calls.
  std::string gap;
};

Record read_record(const std::map<std::string, std::string>& reports,
                   const std::function<trace::SourceLine(uint64_t)>& line_at);

/// Pairs sends with receives by MPI's rules of order, and collectives with each other.
void match(Section& section);

/// "MPI_Send (ring.cpp:12)"
std::string describe(const Call& call);

}  // namespace warpmark::checks::mpi
