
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

/// Idle time is counted in looks, so that a coordinator that was suspended blames no one.
constexpr std::chrono::milliseconds kLookEvery{100};

struct Attempt {
  const Task* task = nullptr;
  /// A task gets a second one, in a new worker.
  bool is_last = false;
  /// Where the first may have lacked memory, so that no neighbour decides a mark.
  bool is_alone = false;
  bool ran_large_case = false;
  bool had_company = false;
};

struct Seat {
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
        seats_(jobs) {
    for (const Task& task : batch.tasks) queue_.push_back({&task});
  }

  void run() {
    auto next_look = std::chrono::steady_clock::now();
    while (done_ < batch_.tasks.size()) {
      if (std::chrono::steady_clock::now() >= next_look) {
        enforce_limits();
        batch_.progress({done_, batch_.tasks.size()});
        next_look = std::chrono::steady_clock::now() + kLookEvery;
      }
      // First, so that the workers have work while the caller stores results.
      hand_out();
      if (ended_.empty())
        listen();
      else
        deliver();
    }
    batch_.progress({done_, batch_.tasks.size()});
  }

 private:
  bool may_start(const Attempt& next) const {
    return ledger_.has_room() && std::ranges::none_of(seats_, [&](const Seat& seat) {
             return seat.attempt && (next.is_alone || seat.attempt->is_alone);
           });
  }

  void hand_out() {
    while (const std::optional<size_t> index = ledger_.next_to_go()) let_go(seats_[*index]);
    for (size_t index = 0; index < seats_.size(); ++index) {
      Seat& seat = seats_[index];
      if (seat.attempt) continue;
      if (queue_.empty() || !may_start(queue_.front())) return;
      if (!seat.worker || queue_.front().is_last)
        seat.worker = std::make_unique<WorkerProcess>(batch_.program, settings_);
      Attempt attempt = queue_.front();
      queue_.pop_front();
      for (Seat& other : seats_) {
        if (other.attempt) attempt.had_company = other.attempt->had_company = true;
      }
      seat.attempt = attempt;
      ledger_.start(index);
      seat.worker->restart_limits();
      Message message = task_message(*attempt.task);
      message["evidence"] = batch_.earlier_evidence(*attempt.task);
      seat.worker->channel().send(message);
    }
  }

  static void let_go(Seat& seat) {
    seat.waits_for_memory = false;
    seat.worker->channel().send({{"go", true}});
  }

  void listen() {
    std::vector<pollfd> watched;
    for (Seat& seat : seats_) {
      if (seat.worker) watched.push_back(seat.worker->channel().interest());
    }
    // Sending may have brought in the answer already.
    if (attend_to_all()) return;
    poll(watched.data(), watched.size(), kLookEvery.count());
    attend_to_all();
  }

  /// Returns whether anything has happened.
  bool attend_to_all() {
    bool has_news = false;
    for (size_t index = 0; index < seats_.size(); ++index)
      has_news = (seats_[index].worker && attend_to(index)) || has_news;
    stop_if_interrupted();
    return has_news;
  }

  bool attend_to(size_t index) {
    Seat& seat = seats_[index];
    seat.worker->channel().exchange();
    std::optional<Message> message = seat.worker->channel().receive();
    if (!message) {
      if (seat.worker->channel().is_open()) return false;
      lose(index, seat.worker->stop(), true);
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
    Seat& seat = seats_[index];
    most_available_ = std::max(most_available_, sandbox::available_memory());
    // No waiting makes room for that, and the worker will say so.
    if (bytes > most_available_) return let_go(seat);
    seat.attempt->ran_large_case = true;
    seat.waits_for_memory = true;
    ledger_.claim(index, Needs::for_large_case(bytes));
  }

  Attempt vacate(size_t index) {
    const Attempt attempt = seats_[index].attempt.value();
    seats_[index].attempt.reset();
    seats_[index].waits_for_memory = false;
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
    seats_[index].worker.reset();
    if (!seats_[index].attempt) return;
    const Attempt attempt = vacate(index);
    const Task& task = *attempt.task;
    if (!attempt.is_last) return queue_.push_front({&task, true, may_have_lacked_memory});
    ended_.emplace_back(&task, Outcome{unmarked(batch_.assignment, batch_.options, task.folder,
                                                "warpmark failed twice on this submission.",
                                                "Its worker " + how + "."),
                                       batch_.earlier_evidence(task)});
  }

  void enforce_limits() {
    const double seconds = std::chrono::duration<double>(kLookEvery).count();
    for (size_t index = 0; index < seats_.size(); ++index) {
      Seat& seat = seats_[index];
      if (!seat.attempt || seat.waits_for_memory) continue;
      if (const auto overrun = seat.worker->overrun(batch_.limits, seconds)) {
        seat.worker->stop();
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
  std::vector<Seat> seats_;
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
