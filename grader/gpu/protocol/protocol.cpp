#include "gpu/protocol/protocol.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>

namespace warpmark::protocol {
namespace {

template <class Step>
size_t repeat(size_t size, Step step) {
  size_t done = 0;
  while (done < size) {
    errno = 0;
    const ssize_t moved = step(done);
    if (moved > 0) {
      done += moved;
    } else if (errno != EINTR) {
      break;
    }
  }
  return done;
}

template <class Move>
size_t repeat(Pieces& pieces, Move move) {
  size_t size = 0;
  for (const iovec& piece : pieces) size += piece.iov_len;
  size_t next = 0;
  return repeat(size, [&](size_t /*done*/) {
    msghdr message{};
    message.msg_iov = &pieces[next];
    message.msg_iovlen = std::min<size_t>(pieces.size() - next, IOV_MAX);
    const ssize_t moved = move(&message);
    for (size_t left = std::max<ssize_t>(moved, 0); left > 0;) {
      iovec& piece = pieces[next];
      const size_t taken = std::min(left, piece.iov_len);
      piece = {static_cast<char*>(piece.iov_base) + taken, piece.iov_len - taken};
      left -= taken;
      if (piece.iov_len == 0) ++next;
    }
    return moved;
  });
}

}  // namespace

std::string Box::packed() const { return {reinterpret_cast<const char*>(this), sizeof *this}; }

Box Box::unpacked(std::string_view payload) {
  Box box;
  if (payload.size() == sizeof box) std::memcpy(&box, payload.data(), sizeof box);
  return box;
}

size_t send_all(int socket, Pieces pieces) {
  return repeat(pieces, [&](msghdr* message) { return sendmsg(socket, message, MSG_NOSIGNAL); });
}

size_t receive_all(int socket, Pieces pieces) {
  return repeat(pieces, [&](msghdr* message) { return recvmsg(socket, message, MSG_WAITALL); });
}

size_t send_all(int socket, const void* data, size_t size) {
  return repeat(size, [&](size_t done) {
    return send(socket, static_cast<const char*>(data) + done, size - done, MSG_NOSIGNAL);
  });
}

size_t receive_all(int socket, void* data, size_t size) {
  return repeat(size, [&](size_t done) {
    return recv(socket, static_cast<char*>(data) + done, size - done, MSG_WAITALL);
  });
}

}  // namespace warpmark::protocol
