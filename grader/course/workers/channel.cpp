#include "course/workers/channel.hpp"

#include <sys/socket.h>

#include <array>

namespace warpmark::workers {

pollfd Channel::interest() const {
  return {socket_.get(), static_cast<short>(outgoing_.empty() ? POLLIN : POLLIN | POLLOUT), 0};
}

void Channel::exchange() {
  while (is_open() && !outgoing_.empty()) {
    const ssize_t bytes = ::send(socket_.get(), outgoing_.data() + sent_, outgoing_.size() - sent_,
                                 MSG_DONTWAIT | MSG_NOSIGNAL);
    if (bytes < 0) break;
    sent_ += bytes;
    if (sent_ < outgoing_.size()) continue;
    outgoing_.clear();
    sent_ = 0;
  }
  std::array<char, 1 << 16> block;
  while (is_open()) {
    const ssize_t bytes = recv(socket_.get(), block.data(), block.size(), MSG_DONTWAIT);
    if (bytes < 0 && (errno == EAGAIN || errno == EINTR)) break;
    if (bytes <= 0) return close();
    incoming_.append(block.data(), bytes);
  }
}

void Channel::send(const Message& message) {
  outgoing_ += encode(message);
  exchange();
}

}  // namespace warpmark::workers
