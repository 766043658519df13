#include "client.hpp"

#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>

namespace warpmark::preload {
namespace {

constexpr int kEndedByDevice = 125;

std::mutex connection;
bool connected = false;
uint64_t program_bias = 0;
uint64_t program_begin = UINT64_MAX;
uint64_t program_end = 0;
thread_local uint64_t accounted_nanoseconds = 0;

uint64_t thread_nanoseconds() {
  timespec time{};
  syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

void send(const void* data, size_t size) {
  if (wire::send_all(wire::kSocket, data, size) != size) _exit(kEndedByDevice);
}

void receive(void* data, size_t size) {
  if (wire::receive_all(wire::kSocket, data, size) != size) _exit(kEndedByDevice);
}

void pass_on(uint32_t bytes, std::FILE* stream) {
  if (bytes == 0) return;
  std::string text(bytes, '\0');
  receive(text.data(), text.size());
  std::fwrite(text.data(), 1, text.size(), stream);
}

/// Returns whether the host's side of the copy was all accessible.
bool stream_bytes(const Message& copy, wire::Streaming streaming) {
  if (streaming == wire::Streaming::None) return true;
  const wire::Box box = wire::Box::unpacked(copy.payload);
  const size_t width = copy.arguments[2];
  const size_t bytes = width * box.rows();
  const bool up = streaming == wire::Streaming::ToDevice;
  wire::Pieces rows;
  for (uint64_t row = 0; row < box.rows(); ++row) {
    void* target = std::bit_cast<void*>(copy.arguments[0] + box.offset_of(row, box.target));
    void* source = std::bit_cast<void*>(copy.arguments[1] + box.offset_of(row, box.source));
    if (streaming == wire::Streaming::LeftToHost) {
      std::memmove(target, source, width);
    } else {
      rows.push_back({up ? source : target, width});
    }
  }
  if (rows.empty()) return true;
  const size_t moved = up ? wire::send_all(wire::kSocket, std::move(rows))
                          : wire::receive_all(wire::kSocket, std::move(rows));
  if (moved == bytes) return true;
  // The stream is completed with filler, so that the crash that follows can still be reported.
  std::string filler(size_t{1} << 20, '\0');
  for (size_t done = moved; done < bytes; done += filler.size()) {
    const size_t piece = std::min(filler.size(), bytes - done);
    up ? send(filler.data(), piece) : receive(filler.data(), piece);
  }
  return false;
}

void report_crash(int signal, siginfo_t* details, void* /*context*/) {
  if (connected && connection.try_lock()) {
    const wire::Request request{
        wire::Verb::Crash,
        0,
        {static_cast<uint64_t>(signal), details->si_code > 0 ? word(details->si_addr) : 0},
        0,
        0,
        capture_stack()};
    wire::send_all(wire::kSocket, &request, sizeof request);
  }
  raise(signal);
}

void watch_for_crashes() {
  // A stack of its own, since the program's may be the thing that overflowed.
  static std::array<char, 1 << 16> spare_stack;
  const stack_t stack{spare_stack.data(), 0, spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = report_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU})
    sigaction(signal, &action, nullptr);
}

int note_program_range(dl_phdr_info* program, size_t /*size*/, void* /*data*/) {
  program_bias = program->dlpi_addr;
  for (int i = 0; i < program->dlpi_phnum; ++i) {
    const auto& segment = program->dlpi_phdr[i];
    if (segment.p_type != PT_LOAD) continue;
    program_begin = std::min<uint64_t>(program_begin, program_bias + segment.p_vaddr);
    program_end = std::max<uint64_t>(program_end, program_bias + segment.p_vaddr + segment.p_memsz);
  }
  return 1;  // the executable comes first
}

__attribute__((constructor)) void connect() {
  connected = fcntl(wire::kSocket, F_SETFD, FD_CLOEXEC) == 0 &&
              fcntl(wire::kSharedFile, F_SETFD, FD_CLOEXEC) == 0;
  if (!connected) return;
  unsetenv("LD_PRELOAD");
  pthread_atfork(nullptr, nullptr, [] { connected = false; });
  dl_iterate_phdr(note_program_range, nullptr);
  watch_for_crashes();
  // Line by line, as on a terminal, so that a crash does not swallow what was printed before it.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  accounted_nanoseconds = thread_nanoseconds();
}

}  // namespace

bool is_connected() { return connected; }

wire::Stack capture_stack() {
  struct Walk {
    wire::Stack stack{};
    size_t depth = 0;
  } walk;
  const auto visit = [](_Unwind_Context* frame, void* data) {
    Walk& state = *static_cast<Walk*>(data);
    int interrupted = 0;
    const uint64_t address = _Unwind_GetIPInfo(frame, &interrupted);
    // A return address may already belong to the next line.
    if (address > program_begin && address < program_end)
      state.stack.at(state.depth++) = address - program_bias - (interrupted != 0 ? 0 : 1);
    return state.depth < state.stack.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &walk);
  return walk.stack;
}

Answer ask(const Message& message) {
  Answer answer;
  if (!connected) {
    answer.error = wire::kNotInitialised;
    return answer;
  }
  const int saved_errno = errno;
  const wire::Request request{message.verb,      static_cast<uint32_t>(message.payload.size()),
                              message.arguments, thread_nanoseconds() - accounted_nanoseconds,
                              message.in_graph,  message.stack ? *message.stack : capture_stack()};
  std::unique_lock lock(connection);
  send(&request, sizeof request);
  send(message.payload.data(), message.payload.size());
  receive(static_cast<wire::Reply*>(&answer), sizeof(wire::Reply));
  answer.payload.resize(answer.payload_bytes);
  receive(answer.payload.data(), answer.payload.size());
  pass_on(answer.output_bytes, stdout);
  pass_on(answer.error_output_bytes, stderr);
  const bool copies = message.verb == wire::Verb::Copy && answer.error == wire::kSuccess;
  const bool accessible =
      !copies || stream_bytes(message, static_cast<wire::Streaming>(answer.values[0]));
  lock.unlock();
  if (!accessible) raise(SIGSEGV);
  accounted_nanoseconds = thread_nanoseconds();
  errno = saved_errno;
  return answer;
}

}  // namespace warpmark::preload
