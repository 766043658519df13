#pragma once

#include <execinfo.h>
#include <link.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <mutex>
#include <vector>

#include "library.hpp"

// Runs commands in the worst order that OpenCL allows: none before the host waits for it, and the
// newest first among those that share memory. A program that lacks a wait then fails in every run.
// marking/checks/kinds/devices/command_order.cpp reads the suspects from `addresses-order`.
namespace watch {

extern "C" char etext;

struct Command {
  std::string noun;
  Word queue = 0;
  std::vector<Word> memory;
  /// An upload keeps its source, and what the source held when the upload was enqueued.
  const void* source = nullptr;
  std::string sent;
  void* staging = nullptr;

  std::string place;
  Word event = 0;
  /// The gate is the user event that holds the command back.
  Word gate = 0;
  std::vector<Command*> after;
  int polls = 0;
  bool is_due = false;
  bool is_done = false;
  /// rival_of() sets these for a command that is due, or that precedes or follows a due one.
  bool is_needed = false;
  bool must_wait = false;

  bool shares_memory_with(const Command& other) const {
    return std::ranges::find_first_of(memory, other.memory) != memory.end();
  }
};

inline std::string frames_here() {
  void* frames[64];
  const int count = backtrace(frames, 64);
  const Word start = _r_debug.r_map->l_addr;
  std::string text;
  for (int i = 0; i < count; ++i) {
    char offset[20];
    std::snprintf(offset, sizeof offset, " %lx", word(frames[i]) - start - 1);
    if (word(frames[i]) > start && word(frames[i]) < word(&etext)) text += offset;
  }
  return text;
}

class Schedule {
 public:
  /// `send` enqueues the command without blocking, given a wait list and a place for its event.
  template <class Send>
  int32_t enqueue(const Command& wanted, bool blocks, std::vector<Word> awaited, Word* event,
                  Send send) {
    Lock lock(mutex_);
    Command& command = *new Command(wanted);
    command.place = " | " + command.noun + frames_here();
    find_predecessors(command, awaited);
    if (is_holding_ && kernels_are("late")) awaited.push_back(command.gate = new_gate(command));
    if (const int32_t error = send(awaited, &command.event)) return error;
    if (event) call("clRetainEvent", *event = command.event);
    pending_.push_back(&command);
    ++progress_;
    if (!blocks) note("returned" + command.place);
    if (blocks || !command.gate) run(command, lock);
    if (pending_.size() > kMostHeldBack) run(*pending_.front(), lock);
    lock.unlock();
    return blocks ? call("clWaitForEvents", 1, &command.event) : 0;
  }

  template <class Chooses>
  void run_those(Chooses chooses) {
    Lock lock(mutex_);
    const std::vector<Command*> all = pending_;
    for (auto each = all.rbegin(); each != all.rend(); ++each) {
      if (chooses(**each)) run(**each, lock);
    }
  }

  bool is_busy() {
    const Lock lock(mutex_);
    return is_holding_ && !pending_.empty();
  }

 private:
  using Lock = std::unique_lock<std::mutex>;
  static constexpr size_t kMostHeldBack = 256;
  static constexpr uint32_t kQueueContext = 0x1090;
  static constexpr uint32_t kQueueProperties = 0x1093;
  static constexpr Word kOutOfOrder = 1;

  void find_predecessors(Command& command, const std::vector<Word>& awaited) {
    const bool follows_all =
        (ask("clGetCommandQueueInfo", command.queue, kQueueProperties) & kOutOfOrder) == 0 ||
        (awaited.empty() && (command.noun == "marker" || command.noun == "barrier"));
    std::vector<Word> others = awaited;
    for (Command* earlier : pending_) {
      if (std::erase(others, earlier->event) > 0 ||
          (earlier->queue == command.queue && (follows_all || earlier->noun == "barrier")))
        command.after.push_back(earlier);
    }
    // The program may complete its own event at any time, so commands are no longer held back.
    for (const Word event : others) {
      if (status_of(event) > 0) let_go();
    }
  }

  Word new_gate(const Command& command) {
    if (!guard_) pthread_create(&guard_, nullptr, guard, this);
    const Word context = ask("clGetCommandQueueInfo", command.queue, kQueueContext);
    return call<Word>("clCreateUserEvent", context, Word{});
  }

  static void open(Command& command) {
    if (command.gate) call("clSetUserEventStatus", command.gate, 0);
    command.gate = 0;
  }

  void run(Command& command, Lock& lock) {
    if (command.is_done) return;
    command.is_due = true;
    for (auto each = command.after.rbegin(); each != command.after.rend(); ++each)
      run(**each, lock);
    while (Command* rival = rival_of(command)) run(*rival, lock);
    if (is_holding_) {
      note_suspects(command);
      open(command);
      lock.unlock();
      call("clWaitForEvents", 1, &command.event);
      lock.lock();
      std::free(command.staging);
    }
    command.staging = nullptr;
    command.sent = std::string();
    command.is_done = true;
    std::erase(pending_, &command);
    ++progress_;
  }

  /// Returns the newest later command that shares memory with this one and may run first, or null.
  /// A command that a due command can overtake is left to that one.
  Command* rival_of(const Command& command) {
    for (Command* each : pending_) {
      each->is_needed = each->is_due;
      each->must_wait =
          each->is_due || std::any_of(each->after.rbegin(), each->after.rend(), [](Command* first) {
            return first->must_wait && !first->is_done;
          });
    }
    bool is_overtaken = false;
    for (auto each = pending_.rbegin(); each != pending_.rend() && *each != &command; ++each) {
      Command& later = **each;
      if (!later.must_wait && later.shares_memory_with(command) &&
          (later.is_needed || !is_overtaken))
        return &later;
      for (Command* first : later.after) first->is_needed |= later.is_needed;
      is_overtaken |= later.is_due && later.shares_memory_with(command);
    }
    return nullptr;
  }

  void note_suspects(const Command& command) {
    const Command* overtaken = nullptr;
    for (const Command* each : pending_) {
      if (each == &command) break;
      if (each->shares_memory_with(command)) overtaken = each;
    }
    if (overtaken) note("overtook" + command.place + overtaken->place);
    if (command.source && std::memcmp(command.source, command.sent.data(), command.sent.size()))
      note("changed" + command.place);
  }

  void note(const std::string& line) {
    if (std::find(notes_.begin(), notes_.end(), line) != notes_.end()) return;
    notes_.push_back(line);
    append("addresses-order", line + "\n");
  }

  /// Releases all commands, and leaves their order to the implementation from now on.
  void let_go() {
    is_holding_ = false;
    for (Command* command : pending_) open(*command);
  }

  /// This watchdog thread releases all commands if the program waits in a way that is not traced.
  static void* guard(void* schedule) {
    constexpr int kLooksAsleep = 20;
    constexpr clock_t kSpinning = 10 * CLOCKS_PER_SEC;
    auto& self = *static_cast<Schedule*>(schedule);
    size_t seen = 0;
    clock_t seen_at = 0;
    for (int looks_asleep = 0;;) {
      const clock_t before = clock();
      usleep(250'000);
      const Lock lock(self.mutex_);
      const bool is_stalled = self.progress_ == seen && !self.pending_.empty();
      looks_asleep = is_stalled && clock() - before < CLOCKS_PER_SEC / 500 ? looks_asleep + 1 : 0;
      if (!is_stalled) seen_at = clock();
      seen = self.progress_;
      if (looks_asleep == kLooksAsleep || clock() - seen_at > kSpinning) self.let_go();
    }
  }

  std::mutex mutex_;
  std::vector<Command*> pending_;
  std::vector<std::string> notes_;
  size_t progress_ = 0;
  bool is_holding_ = true;
  pthread_t guard_{};
};

/// The schedule is never destroyed, since a runtime still makes calls while the program exits.
inline Schedule& schedule() {
  static auto* only = new Schedule;
  return *only;
}

}  // namespace watch
