#pragma once

#include <functional>
#include <memory>

#include "service/http/message.hpp"

namespace warpmark::http {

/// An Admission is decided from the headers alone, so that no stranger's body is ever stored.
struct Admission {
  /// This throws no exception, and is not called for a request that is refused.
  std::function<Response(const Request&)> answer;
  std::function<Response(const Refusal&)> refuse;
  std::optional<Refusal> refusal;
  uint64_t most_bytes = 0;
  /// Each lane has its own threads, so slow requests of one kind cannot hold up the others.
  size_t lane = 0;
};

class Server {
 public:
  /// `address` is HOST:PORT. Large bodies wait in `spool`. `admit` runs on the one thread that
  /// serves all sockets, so it must be quick. Throws UsageError if the address cannot be used.
  Server(const std::string& address, fs::path spool, const std::vector<size_t>& threads_by_lane,
         std::function<Admission(const Request&)> admit);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  /// Returns "http://HOST:PORT", with the port that was chosen for port 0.
  const std::string& origin() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpmark::http
