#include "sandbox/landlock/call.hpp"

#include <sys/ptrace.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>

namespace warpmark::landlock {
namespace {

using Registers = user_regs_struct;

constexpr std::array kArguments{&Registers::rdi, &Registers::rsi, &Registers::rdx,
                                &Registers::r10, &Registers::r8,  &Registers::r9};
constexpr uint64_t kRedZone = 128;
constexpr uint64_t kWord = sizeof(long);

/// Reads aligned words, so that no read crosses into a page beyond the requested bytes.
std::optional<std::string> read(pid_t thread, uint64_t address, size_t most, bool ends_at_nul) {
  std::string bytes;
  while (bytes.size() < most) {
    const uint64_t at = address + bytes.size();
    errno = 0;
    const long word = ptrace(PTRACE_PEEKDATA, thread, at - at % kWord, nullptr);
    if (errno != 0) return std::nullopt;
    const size_t before = bytes.size();
    bytes.append(reinterpret_cast<const char*>(&word) + at % kWord, kWord - at % kWord);
    if (ends_at_nul) most = std::min(most, bytes.find('\0', before));
  }
  return bytes.substr(0, most);
}

}  // namespace

Call::Call(pid_t thread) : thread_(thread) {
  ptrace(PTRACE_GETREGS, thread_, nullptr, &given_);
  changed_ = given_;
  free_stack_ = given_.rsp - kRedZone;
}

uint64_t Call::argument(int index) const { return given_.*kArguments.at(index); }

std::optional<std::string> Call::text(int index) const {
  return read(thread_, argument(index), PATH_MAX, true);
}

std::optional<std::string> Call::bytes(int index, size_t count) const {
  return read(thread_, argument(index), count, false);
}

bool Call::write(uint64_t address, const std::string& bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const uint64_t offset = (address + done) % kWord;
    const uint64_t at = address + done - offset;
    const size_t count = std::min(kWord - offset, bytes.size() - done);
    long word = count == kWord ? 0 : ptrace(PTRACE_PEEKDATA, thread_, at, nullptr);
    std::memcpy(reinterpret_cast<char*>(&word) + offset, bytes.data() + done, count);
    if (ptrace(PTRACE_POKEDATA, thread_, at, word) != 0) return false;
    done += count;
  }
  return true;
}

void Call::replace(int index, uint64_t value) {
  changed_.*kArguments.at(index) = value;
  is_awaited_ = true;
}

void Call::replace(int index, const std::string& text) {
  free_stack_ = (free_stack_ - text.size() - 1) / kWord * kWord;
  if (!write(free_stack_, text + '\0')) return answer(-EFAULT);
  replace(index, free_stack_);
}

void Call::answer(long result) {
  changed_.orig_rax = ULLONG_MAX;
  changed_.rax = result;
  is_answered_ = true;
}

bool Call::resume() const {
  if (is_answered_ || is_awaited_) ptrace(PTRACE_SETREGS, thread_, nullptr, &changed_);
  ptrace(is_awaited_ ? PTRACE_SYSCALL : PTRACE_CONT, thread_, nullptr, nullptr);
  return is_awaited_;
}

long Call::result() const { return static_cast<long>(Call(thread_).given_.rax); }

void Call::finish(long result) const {
  Registers registers = given_;
  registers.rax = result;
  ptrace(PTRACE_SETREGS, thread_, nullptr, &registers);
}

long or_error(long result) { return result < 0 ? -errno : result; }

}  // namespace warpmark::landlock
