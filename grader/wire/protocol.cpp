#include "wire/protocol.hpp"

#include <sys/socket.h>

#include <cerrno>

namespace warpmark::wire {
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

}  // namespace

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

}  // namespace warpmark::wire
