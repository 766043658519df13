// This file is linked into every host program, so it must suit any compiler. On a crash or a CPU
// time-out it writes the signal and the executable's frames to the report `crash`.
#include <fcntl.h>
#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace {

char report_path[512];
char spare_stack[1 << 18];
uintptr_t load_bias;
uintptr_t image_end;
int report;
int frames_left = 64;

void write_number(uintptr_t number) {
  char text[17];
  for (int digit = 15; digit >= 0; --digit, number >>= 4)
    text[digit] = "0123456789abcdef"[number & 15];
  text[16] = ' ';
  if (write(report, text, sizeof text) < 0) frames_left = 0;
}

_Unwind_Reason_Code write_frame(_Unwind_Context* frame, void* /*data*/) {
  int is_exact = 0;
  // A return address may already belong to the next line.
  const uintptr_t offset = _Unwind_GetIPInfo(frame, &is_exact) - load_bias;
  if (offset < image_end) write_number(offset - (is_exact != 0 ? 0 : 1));
  return --frames_left > 0 ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void report_crash(int signal) {
  // O_EXCL lets only the first of several threads or ranks report.
  const int file = open(report_path, O_WRONLY | O_CREAT | O_EXCL, 0600);
  if (file >= 0) {
    report = file;
    write_number(signal);
    _Unwind_Backtrace(write_frame, nullptr);
  }
  struct sigaction usual = {};
  usual.sa_handler = SIG_DFL;
  sigaction(signal, &usual, nullptr);
  raise(signal);
}

int measure_executable(dl_phdr_info* image, size_t /*size*/, void* /*data*/) {
  load_bias = image->dlpi_addr;
  for (const auto* part = image->dlpi_phdr; part != image->dlpi_phdr + image->dlpi_phnum; ++part) {
    if (part->p_type == PT_LOAD) image_end = part->p_vaddr + part->p_memsz;
  }
  return 1;
}

__attribute__((constructor)) void watch() {
  const char* folder = std::getenv("WARPMARK_REPORTS");
  if (!folder) return;
  std::snprintf(report_path, sizeof report_path, "%s/crash", folder);
  dl_iterate_phdr(measure_executable, nullptr);
  const stack_t stack = {spare_stack, 0, sizeof spare_stack};
  sigaltstack(&stack, nullptr);
  const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGXCPU};
  for (const int signal : signals) {
    struct sigaction action = {};
    // A sanitizer's own handler reports more, so it is left in place.
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = report_crash;
    action.sa_flags = SA_ONSTACK;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace
