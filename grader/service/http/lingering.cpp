#include "service/http/lingering.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <vector>

namespace warpmark::http {
namespace {

constexpr std::chrono::seconds kLingerTime{15};
constexpr size_t kMostLingering = 256;

}  // namespace

Lingering::Lingering() : thread_([this](const std::stop_token& stop) { drain(stop); }) {}

void Lingering::add(int socket) {
  const std::lock_guard held(lock_);
  if (sockets_.size() < kMostLingering)
    sockets_.emplace_back(fcntl(socket, F_DUPFD_CLOEXEC, 3),
                          std::chrono::steady_clock::now() + kLingerTime);
}

void Lingering::drain(const std::stop_token& stop) {
  std::vector<char> dropped(kMiB / 4);
  while (!stop.stop_requested()) {
    std::vector<pollfd> watched;
    {
      const std::lock_guard held(lock_);
      sockets_.remove_if([&](const auto& each) {
        const ssize_t bytes = recv(each.first.get(), dropped.data(), dropped.size(), MSG_DONTWAIT);
        return bytes == 0 || (bytes < 0 && errno != EAGAIN) ||
               std::chrono::steady_clock::now() > each.second;
      });
      for (const auto& [socket, end] : sockets_) watched.push_back({socket.get(), POLLIN, 0});
    }
    poll(watched.data(), watched.size(), 100);
  }
}

}  // namespace warpmark::http
