#pragma once

#include <poll.h>

#include "course/workers/message.hpp"

namespace warpmark::workers {

/// Messages over a socket. Nothing here blocks, so that no end can hold up the other.
class Channel {
 public:
  explicit Channel(Descriptor socket = Descriptor()) : socket_(std::move(socket)) {}

  /// False once the other end has gone. What it sent before can still be received.
  bool is_open() const { return socket_.is_open(); }
  void close() { socket_.close(); }
  /// What to poll for before exchange().
  pollfd interest() const;
  /// Moves as many bytes as can be moved now, both ways.
  void exchange();
  void send(const Message& message);
  std::optional<Message> receive() { return take_message(incoming_); }

 private:
  Descriptor socket_;
  std::string incoming_;
  std::string outgoing_;
  size_t sent_ = 0;
};

}  // namespace warpmark::workers
