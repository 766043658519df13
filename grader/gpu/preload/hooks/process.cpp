#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "hooks.hpp"

namespace warpmark::preload {
namespace {

uint64_t program_bias = 0;
uint64_t program_begin = UINT64_MAX;
uint64_t program_end = 0;

void report_crash(int signal, siginfo_t* details, void* context) {
  if (signal == SIGSEGV && details->si_code == SEGV_ACCERR && handle_fault &&
      handle_fault(word(details->si_addr), context))
    return;
  std::signal(signal, SIG_DFL);
  on_crash(signal, details->si_code > 0 ? word(details->si_addr) : 0);
  raise(signal);
}

void watch_for_crashes() {
  // The handler needs its own stack, since the program's may have overflowed.
  static std::array<char, 1 << 20> spare_stack;
  const stack_t stack{spare_stack.data(), 0, spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = report_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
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

}  // namespace

void install_hooks() {
  unsetenv("LD_PRELOAD");
  dl_iterate_phdr(note_program_range, nullptr);
  watch_for_crashes();
  // Line buffering keeps a crash from losing what was printed before it.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
}

uint64_t real_clock(clockid_t clock) {
  static auto* const read =
      reinterpret_cast<int (*)(clockid_t, timespec*)>(dlsym(RTLD_NEXT, "clock_gettime"));
  timespec time{};
  read(clock, &time);
  return nanoseconds(time);
}

bool is_in_program(uint64_t address) { return address > program_begin && address < program_end; }

protocol::Stack capture_stack() {
  struct Walk {
    protocol::Stack stack{};
    size_t depth = 0;
  } walk;
  const auto visit = [](_Unwind_Context* frame, void* data) {
    Walk& state = *static_cast<Walk*>(data);
    int interrupted = 0;
    const uint64_t address = _Unwind_GetIPInfo(frame, &interrupted);
    // A return address may already belong to the next line.
    if (is_in_program(address))
      state.stack.at(state.depth++) = address - program_bias - (interrupted != 0 ? 0 : 1);
    return state.depth < state.stack.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &walk);
  return walk.stack;
}

}  // namespace warpmark::preload
