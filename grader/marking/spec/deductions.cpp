#include <fmt/format.h>

#include <algorithm>

#include "marking/spec/loading.hpp"
#include "support/text.hpp"

namespace warpmark::spec {
namespace {

constexpr const char* kOthers = "others";

struct CommonFault {
  std::string code;
  std::string meaning;
  std::string hint;
};

/// load_deductions() relies on the first two entries being those that every program gets.
const std::vector<CommonFault> kCommon{
    {"build-failed", "The sources do not build.",
     "Mend this first error and build again; later ones often follow from it."},
    {"missing-file", "A source file is missing.",
     "Hand in the files that the handout names, with the headers that they include."},
    {"crashed", "The program crashes, or ends with an error.",
     "Check the indices and pointers at that place, and the result of every call."},
    {"timeout", "The program does not end.",
     "Check that each loop moves towards its end, and that what is waited for can come."},
    {"wrong-result", "A result is not right.",
     "Work the smallest failing case by hand. Mind the first and the last element."},
    {"wrong-output", "The output is not right.",
     "Look at the first difference, and compare the output's form with the handout's."},
    {"no-kernel", "No kernel is launched.",
     "Write a __global__ function, and launch it with kernel<<<blocks, threads>>>(...)."},
    {"out-of-bounds", "Memory outside an array is read or written.",
     "The last element is size - 1, and a grid often has more threads than elements."},
    {"misaligned", "An access is not aligned to its size.",
     "Cast a pointer to a wider type only where its address is a multiple of that size."},
    {"data-race", "Two threads use the same place at once, and one of them writes.",
     "Put a barrier between the accesses, make them atomic, or give each thread its own place."},
    {"uninitialized-read", "Memory is read that was never written.",
     "Neither new allocations nor shared memory start as zeros."},
    {"barrier-divergence", "Not all threads of a block reach a barrier.",
     "Keep __syncthreads() out of branches and loops that differ between threads."},
    {"invalid-free", "Memory is freed twice, or by the wrong call.",
     "Free each allocation once, with the call that belongs to it."},
    {"leak", "Memory is never freed.", "Free each allocation before the program ends."},
    {"uncoalesced", "Global accesses need more sectors than they have to.",
     "Let neighbouring threads take neighbouring elements."},
    {"bank-conflicts", "Shared accesses of a warp meet in one bank.",
     "Let neighbouring threads take neighbouring words, or pad the rows."},
    {"excess-traffic", "Far more global memory is accessed than is needed.",
     "Keep what is used again in shared memory or in registers."},
    {"too-slow", "The program is much slower than the reference solution.",
     "The profile of a run shows where the time goes. Look for repeated work and idle threads."},
    {"lock-step", "Threads of a warp pass values through memory with no barrier between.",
     "`volatile` does not keep a warp in step. Put __syncwarp() between each step's reads and its "
     "writes and after them, or pass the values with shuffles."},
    {"forbidden-library", "A library does work that your own kernels are to do.",
     "Write this step yourself, with shared memory or shuffles."},
    {"not-tiled", "The operands do not come from tiles in shared memory.",
     "Let a block load a tile of each input into shared memory, wait, and compute from there."},
    {"no-tree", "The values of a block are not combined in a tree.",
     "In each step, let half of the threads that are left take a value of the other half, through "
     "shared memory or a shuffle."},
    {"work-on-host", "The host does work that the GPU is to do.",
     "Move this work into a kernel, and copy back only the result."},
    {"assertion-failed", "A condition that the handout sets does not hold.",
     "Compare the observed figures with the condition."},
    {"forbidden-instruction", "It uses an instruction that is not allowed.",
     "Solve this step with the means that the handout names."},
    {"missing-use", "It does not use a function or an instruction that is asked for.",
     "Solve this step with the means that the handout names."},
    {"forbidden-call", "It makes a call that is not allowed.",
     "Build the operation from the calls that the handout allows."},
    {"deadlock", "Ranks wait for each other for ever.",
     "Each receive needs a send with its source, tag and communicator that is sure to be reached. "
     "Exchange with MPI_Sendrecv, or start one side with MPI_Isend or MPI_Irecv."},
    {"hidden-deadlock", "It would deadlock if MPI did not buffer its messages.",
     "A send may wait for its receive, as it does with long messages. Receive all that is sent, "
     "and exchange with MPI_Sendrecv or start the receive first with MPI_Irecv."},
    {"mpi-error", "An MPI call is wrong.",
     "Check the call's communicator and rank, and that both ends agree on count and type."},
    {"message-not-awaited", "A receive that gets a message is never completed.",
     "MPI_Irecv only starts the receive. Call MPI_Wait before you use the data."},
    {"request-not-completed", "Any other request is left open.",
     "Keep each request in a variable of its own, and wait for all of them before you return."},
    {"buffer-in-use", "A buffer is changed or used again while MPI has it.",
     "Leave a buffer alone until its request is complete, and receive into another than you send."},
    {"wrong-partner", "A message goes to a rank that is no neighbour.",
     "Work out each step's partner on paper. In a hypercube it is rank ^ bit."},
    {"too-many-rounds", "A chain of messages is longer than allowed.",
     "Let the ranks send at the same time, not one after the other."},
    {"too-many-bytes", "It sends more bytes than allowed.",
     "Send only what the receiver needs, and only once."},
    {"too-many-messages", "It sends more messages than allowed.",
     "Each message pays a start-up time. Send a whole array in one."},
    {"no-overlap", "Too little is computed while messages are under way.",
     "Start the messages, compute what does not need them, and only then wait."},
    {"untraced", "Its messages cannot be followed, so a marker decides.",
     "Plain sends and receives, blocking or not, are marked automatically."},
};

Deduction load_deduction(const Node& entry) {
  const auto common = std::ranges::find(kCommon, entry.key(), &CommonFault::code);
  if (common == kCommon.end() && !entry.is_map()) {
    std::vector<std::string> codes{kOthers};
    std::ranges::transform(kCommon, std::back_inserter(codes), &CommonFault::code);
    entry.fail(fmt::format("'{}' is no common code, so it needs `credits`, `meaning` and `hint`.{}",
                           entry.key(), suggest(entry.key(), codes)));
  }
  if (!entry.is_map()) return {entry.number(), false, common->meaning, common->hint};
  const auto text = [&](const char* key, std::string CommonFault::*built_in) {
    return entry.find(key) || common == kCommon.end() ? entry[key].text() : (*common).*built_in;
  };
  return {entry["credits"].number(), entry.flag("each", false),
          text("meaning", &CommonFault::meaning), text("hint", &CommonFault::hint),
          entry.flag("skips_large_cases", false)};
}

}  // namespace

void load_deductions(const Node& node, bool fills_in, Program& program) {
  std::optional<double> others;
  for (const Node& entry : node.entries_of("deductions")) {
    if (entry.key() == kOthers) {
      others = entry.number();
    } else {
      program.deductions.emplace_back(entry.key(), load_deduction(entry));
    }
  }
  for (const CommonFault& fault : kCommon) {
    const bool leaves_no_program = &fault < &kCommon[2];
    const bool by_others = others && !leaves_no_program;
    if (program.deduction(fault.code) ||
        !(leaves_no_program || others || fills_in || !node.find("deductions")))
      continue;
    program.deductions.emplace_back(
        fault.code,
        Deduction{by_others ? *others : program.credits, false, fault.meaning, fault.hint, false,
                  by_others ? Deduction::Others : Deduction::Default});
  }
}

}  // namespace warpmark::spec
