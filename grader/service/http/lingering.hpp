#pragma once

#include <chrono>
#include <list>
#include <mutex>
#include <thread>

#include "support/files.hpp"

namespace warpmark::http {

/// Closing a socket with unread input resets it, and the client then never reads its refusal. So
/// the rest of a refused upload is read and dropped here, for a short while.
class Lingering {
 public:
  Lingering();
  void add(int socket);

 private:
  void drain(const std::stop_token& stop);

  std::mutex lock_;
  std::list<std::pair<Descriptor, std::chrono::steady_clock::time_point>> sockets_;
  std::jthread thread_;
};

}  // namespace warpmark::http
