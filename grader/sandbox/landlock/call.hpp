#pragma once

#include <sys/types.h>
#include <sys/user.h>

#include <cstdint>
#include <optional>
#include <string>

namespace warpmark::landlock {

/// A system call at which a thread of the job has stopped. Its arguments can be trusted, but
/// another thread can change the memory that they point to.
class Call {
 public:
  explicit Call(pid_t thread);

  pid_t thread() const { return thread_; }
  long number() const { return static_cast<long>(given_.orig_rax); }
  /// As the job gave it.
  uint64_t argument(int index) const;
  int integer(int index) const { return static_cast<int>(argument(index)); }
  /// What an argument points to; nothing if that cannot be read.
  std::optional<std::string> text(int index) const;
  std::optional<std::string> bytes(int index, size_t count) const;
  bool write(uint64_t address, const std::string& bytes) const;

  void replace(int index, uint64_t value);
  void replace(int index, const std::string& text);
  /// In place of the kernel; an error is negative.
  void answer(long result);
  /// Asks for another stop when the call returns.
  void await_return() { is_awaited_ = true; }
  /// Returns whether the thread will stop again then.
  bool resume() const;

  /// These two are for that second stop. Programs count on the registers being as they left them.
  long result() const;
  void finish(long result) const;

 private:
  pid_t thread_;
  user_regs_struct given_{};
  user_regs_struct changed_{};
  /// Texts are put on the stack, below all that is in use.
  uint64_t free_stack_ = 0;
  bool is_answered_ = false;
  bool is_awaited_ = false;
};

/// A call's own result, or the negative of its error.
long or_error(long result);

}  // namespace warpmark::landlock
