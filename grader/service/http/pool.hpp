#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace warpmark::http {

/// Runs tasks in order on a few threads. The destructor waits until all are done.
class Pool {
 public:
  explicit Pool(size_t threads) {
    while (threads_.size() < threads)
      threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }

  void add(std::function<void()> task) {
    const std::lock_guard held(lock_);
    tasks_.push_back(std::move(task));
    added_.notify_one();
  }

 private:
  void work(const std::stop_token& stop) {
    std::unique_lock held(lock_);
    while (added_.wait(held, stop, [&] { return !tasks_.empty(); })) {
      const std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      held.unlock();
      task();
      held.lock();
    }
  }

  std::mutex lock_;
  std::condition_variable_any added_;
  std::deque<std::function<void()>> tasks_;
  std::vector<std::jthread> threads_;
};

}  // namespace warpmark::http
