#pragma once

#include <poll.h>

#include "course/workers/message.hpp"

namespace warpmark::workers {

/// A channel carries messages over a socket. It never blocks, so neither end can stall the other.
class Channel {
 public:
  explicit Channel(Descriptor socket = Descriptor()) : socket_(std::move(socket)) {}

  /// Returns false once the peer has gone. Messages that it sent before can still be received.
  bool is_open() const { return socket_.is_open(); }
  void close() { socket_.close(); }
  /// Returns the events to poll for before exchange().
  pollfd interest() const;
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
