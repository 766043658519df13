#include "client.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <mutex>

#include "guards.hpp"

namespace warpmark::preload {
namespace {

constexpr int kEndedByDevice = 125;

std::mutex connection;
bool connected = false;
thread_local bool asking = false;
thread_local uint64_t accounted_nanoseconds = 0;
/// All threads together have spent this CPU time on requests, mostly to move the bytes of copies.
std::atomic<uint64_t> asking_nanoseconds = 0;

void send(const void* data, size_t size) {
  if (protocol::send_all(protocol::kSocket, data, size) != size) _exit(kEndedByDevice);
}

void receive(void* data, size_t size) {
  if (protocol::receive_all(protocol::kSocket, data, size) != size) _exit(kEndedByDevice);
}

void pass_on(uint32_t bytes, std::FILE* stream) {
  if (bytes == 0) return;
  std::string text(bytes, '\0');
  receive(text.data(), text.size());
  std::fwrite(text.data(), 1, text.size(), stream);
}

/// Returns false if the copy's host memory was not all accessible.
bool stream_bytes(const Message& copy, protocol::Streaming streaming) {
  if (streaming == protocol::Streaming::None) return true;
  const protocol::Box box = protocol::Box::unpacked(copy.payload);
  const size_t width = copy.arguments[2];
  const size_t bytes = width * box.rows();
  const bool up = streaming == protocol::Streaming::ToDevice;
  const auto span = [&](protocol::Box::Pitch pitch) {
    return box.offset_of(box.rows() - 1, pitch) + width;
  };
  const Unguarded to(copy.arguments[0], up ? 0 : span(box.target));
  const Unguarded from(copy.arguments[1], span(box.source));
  protocol::Pieces rows;
  for (uint64_t row = 0; row < box.rows(); ++row) {
    void* target = std::bit_cast<void*>(copy.arguments[0] + box.offset_of(row, box.target));
    void* source = std::bit_cast<void*>(copy.arguments[1] + box.offset_of(row, box.source));
    if (streaming == protocol::Streaming::LeftToHost) {
      std::memmove(target, source, width);
    } else {
      rows.push_back({up ? source : target, width});
    }
  }
  if (rows.empty()) return true;
  const size_t moved = up ? protocol::send_all(protocol::kSocket, std::move(rows))
                          : protocol::receive_all(protocol::kSocket, std::move(rows));
  if (moved == bytes) return true;
  // Filler completes the transfer, so that the crash that follows can still be reported.
  std::string filler(size_t{1} << 20, '\0');
  for (size_t done = moved; done < bytes; done += filler.size()) {
    const size_t piece = std::min(filler.size(), bytes - done);
    up ? send(filler.data(), piece) : receive(filler.data(), piece);
  }
  return false;
}

void send_mark(protocol::Mark mark) {
  ask({protocol::Verb::Mark,
       {static_cast<uint64_t>(mark), real_clock(CLOCK_PROCESS_CPUTIME_ID) - asking_nanoseconds}});
}

__attribute__((destructor)) void take_leave() {
  if (!asking) send_mark(protocol::Mark::ProgramEnds);
}

__attribute__((constructor)) void connect() {
  connected = fcntl(protocol::kSocket, F_SETFD, FD_CLOEXEC) == 0 &&
              fcntl(protocol::kSharedFile, F_SETFD, FD_CLOEXEC) == 0;
  if (!connected) return;
  install_hooks();
  pthread_atfork(nullptr, nullptr, [] { connected = false; });
  accounted_nanoseconds = real_clock(CLOCK_THREAD_CPUTIME_ID);
}

}  // namespace

bool is_connected() { return connected; }
bool is_asking() { return asking; }

void disregard_cpu_time(uint64_t began) {
  const uint64_t spent = real_clock(CLOCK_THREAD_CPUTIME_ID) - began;
  accounted_nanoseconds += spent;
  asking_nanoseconds += spent;
}

void mark_section(bool begins) {
  send_mark(begins ? protocol::Mark::SectionBegins : protocol::Mark::SectionEnds);
}

void on_crash(int signal, uint64_t address) {
  if (!connected || !connection.try_lock()) return;
  const protocol::Request request{
      protocol::Verb::Crash, 0, {static_cast<uint64_t>(signal), address}, 0, 0, capture_stack()};
  protocol::send_all(protocol::kSocket, &request, sizeof request);
}

Answer ask(const Message& message) {
  Answer answer;
  if (!connected) {
    answer.error = protocol::kNotInitialised;
    return answer;
  }
  const int saved_errno = errno;
  const uint64_t began = real_clock(CLOCK_THREAD_CPUTIME_ID);
  const protocol::Request request{
      message.verb,      static_cast<uint32_t>(message.payload.size()),
      message.arguments, began - accounted_nanoseconds,
      message.in_graph,  message.stack ? *message.stack : capture_stack()};
  std::unique_lock lock(connection);
  asking = true;
  send(&request, sizeof request);
  send(message.payload.data(), message.payload.size());
  receive(static_cast<protocol::Reply*>(&answer), sizeof(protocol::Reply));
  answer.payload.resize(answer.payload_bytes);
  receive(answer.payload.data(), answer.payload.size());
  pass_on(answer.output_bytes, stdout);
  pass_on(answer.error_output_bytes, stderr);
  if (answer.guards >= 0) {
    std::vector<protocol::Guard> guards(answer.guards);
    receive(guards.data(), guards.size() * sizeof(protocol::Guard));
    set_guards(std::move(guards));
  }
  const bool copies = message.verb == protocol::Verb::Copy && answer.error == protocol::kSuccess;
  const bool accessible =
      !copies || stream_bytes(message, static_cast<protocol::Streaming>(answer.values[0]));
  asking = false;
  lock.unlock();
  if (!accessible) raise(SIGSEGV);
  accounted_nanoseconds = real_clock(CLOCK_THREAD_CPUTIME_ID);
  asking_nanoseconds += accounted_nanoseconds - began;
  errno = saved_errno;
  return answer;
}

}  // namespace warpmark::preload
