
#include <algorithm>
#include <chrono>
#include <deque>
#include <memory>

#include "course/workers/needs.hpp"
#include "course/workers/worker.hpp"
#include "course/workers/worker_process.hpp"
#include "sandbox/control_group.hpp"
#include "sandbox/sandbox.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace warpmark::workers {
namespace {

/// Idle time is counted in polls, so that suspending the coordinator makes no worker look idle.
constexpr std::chrono::milliseconds kPollInterval{100};

struct Attempt {
  const Task* task = nullptr;
  /// A failed task is retried once, in a new worker.
  bool is_last = false;
  /// A retry runs alone if memory may have been short, so that no neighbour can affect a mark.
  bool is_alone = false;
  bool ran_large_case = false;
  bool had_company = false;
};

struct WorkerSlot {
  std::unique_ptr<WorkerProcess> worker;
  std::optional<Attempt> attempt;
  bool waits_for_memory = false;
};

class Pool {
 public:
  Pool(const Batch& batch, size_t jobs)
      : batch_(batch),
        settings_(settings_message(batch)),
        most_available_(sandbox::available_memory()),
        ledger_(std::min(most_available_, batch.memory_bytes), Needs(batch).ordinary),
        slots_(jobs) {
    for (const Task& task : batch.tasks) queue_.push_back({&task});
  }

  void run() {
    auto next_poll = std::chrono::steady_clock::now();
    while (done_ < batch_.tasks.size()) {
      if (std::chrono::steady_clock::now() >= next_poll) {
        enforce_limits();
        batch_.progress({done_, batch_.tasks.size()});
        next_poll = std::chrono::steady_clock::now() + kPollInterval;
      }
      // Dispatching comes first, so that the workers are busy while the caller stores results.
      dispatch();
      if (ended_.empty())
        listen();
      else
        deliver();
    }
    batch_.progress({done_, batch_.tasks.size()});
  }

 private:
  bool may_start(const Attempt& next) const {
    return ledger_.has_room() && std::ranges::none_of(slots_, [&](const WorkerSlot& slot) {
             return slot.attempt && (next.is_alone || slot.attempt->is_alone);
           });
  }

  void dispatch() {
    while (const std::optional<size_t> index = ledger_.next_to_go()) grant_memory(slots_[*index]);
    for (size_t index = 0; index < slots_.size(); ++index) {
      WorkerSlot& slot = slots_[index];
      if (slot.attempt) continue;
      if (queue_.empty() || !may_start(queue_.front())) return;
      if (!slot.worker || queue_.front().is_last)
        slot.worker = std::make_unique<WorkerProcess>(batch_.program, settings_);
      Attempt attempt = queue_.front();
      queue_.pop_front();
      for (WorkerSlot& other : slots_) {
        if (other.attempt) attempt.had_company = other.attempt->had_company = true;
      }
      slot.attempt = attempt;
      ledger_.start(index);
      slot.worker->restart_limits();
      Message message = task_message(*attempt.task);
      message["evidence"] = batch_.earlier_evidence(*attempt.task);
      slot.worker->channel().send(message);
    }
  }

  static void grant_memory(WorkerSlot& slot) {
    slot.waits_for_memory = false;
    slot.worker->channel().send({{"go", true}});
  }

  void listen() {
    std::vector<pollfd> watched;
    for (WorkerSlot& slot : slots_) {
      if (slot.worker) watched.push_back(slot.worker->channel().interest());
    }
    // send() also reads from the socket, so a reply may already be buffered.
    if (handle_workers()) return;
    poll(watched.data(), watched.size(), kPollInterval.count());
    handle_workers();
  }

  bool handle_workers() {
    bool has_news = false;
    for (size_t index = 0; index < slots_.size(); ++index)
      has_news = (slots_[index].worker && handle_worker(index)) || has_news;
    stop_if_interrupted();
    return has_news;
  }

  bool handle_worker(size_t index) {
    WorkerSlot& slot = slots_[index];
    slot.worker->channel().exchange();
    std::optional<Message> message = slot.worker->channel().receive();
    if (!message) {
      if (slot.worker->channel().is_open()) return false;
      lose(index, slot.worker->stop(), true);
    } else if (message->contains("claim")) {
      claim(index, message->at("claim"));
    } else if (message->contains("result")) {
      accept(index, outcome_in(*message));
    } else {
      throw UsageError(message->at("refusal").get<std::string>());
    }
    return true;
  }

  void claim(size_t index, uint64_t bytes) {
    WorkerSlot& slot = slots_[index];
    most_available_ = std::max(most_available_, sandbox::available_memory());
    // Waiting cannot free that much memory, so the worker goes on and reports the shortage.
    if (bytes > most_available_) return grant_memory(slot);
    slot.attempt->ran_large_case = true;
    slot.waits_for_memory = true;
    ledger_.claim(index, Needs::for_large_case(bytes));
  }

  Attempt vacate(size_t index) {
    const Attempt attempt = slots_[index].attempt.value();
    slots_[index].attempt.reset();
    slots_[index].waits_for_memory = false;
    ledger_.end(index);
    return attempt;
  }

  void accept(size_t index, Outcome outcome) {
    const Attempt attempt = vacate(index);
    const bool may_have_lacked_memory = attempt.ran_large_case && attempt.had_company &&
                                        outcome.result.status() == result::Status::NotRun;
    if (may_have_lacked_memory) return queue_.push_front({attempt.task, true, true});
    ended_.emplace_back(attempt.task, std::move(outcome));
  }

  void lose(size_t index, const std::string& how, bool may_have_lacked_memory) {
    slots_[index].worker.reset();
    if (!slots_[index].attempt) return;
    const Attempt attempt = vacate(index);
    const Task& task = *attempt.task;
    if (!attempt.is_last) return queue_.push_front({&task, true, may_have_lacked_memory});
    ended_.emplace_back(&task, Outcome{unmarked(batch_.assignment, batch_.options, task.folder,
                                                "warpmark failed twice on this submission.",
                                                "Its worker " + how + "."),
                                       batch_.earlier_evidence(task)});
  }

  void enforce_limits() {
    const double seconds = std::chrono::duration<double>(kPollInterval).count();
    for (size_t index = 0; index < slots_.size(); ++index) {
      WorkerSlot& slot = slots_[index];
      if (!slot.attempt || slot.waits_for_memory) continue;
      if (const auto overrun = slot.worker->overrun(batch_.limits, seconds)) {
        slot.worker->stop();
        lose(index, *overrun, false);
      }
    }
  }

  void deliver() {
    for (auto& [task, outcome] : ended_) {
      batch_.finished(*task, std::move(outcome));
      ++done_;
    }
    ended_.clear();
  }

  const Batch& batch_;
  const Message settings_;
  uint64_t most_available_;
  MemoryLedger ledger_;
  std::vector<WorkerSlot> slots_;
  std::deque<Attempt> queue_;
  std::vector<std::pair<const Task*, Outcome>> ended_;
  size_t done_ = 0;
};

}  // namespace

void mark_here(const Batch& batch, unsigned jobs) {
  Pool(batch, std::min<size_t>(jobs == 0 ? sandbox::usable_cores() : jobs, batch.tasks.size()))
      .run();
}

}  // namespace warpmark::workers
