#pragma once

#include <sys/types.h>
#include <sys/user.h>

#include <cstdint>
#include <optional>
#include <string>

namespace warpmark::landlock {

/// A Call is a system call at which a traced thread has stopped. Its registers can be trusted, but
/// another thread can change the memory that they point to.
class Call {
 public:
  explicit Call(pid_t thread);

  pid_t thread() const { return thread_; }
  long number() const { return static_cast<long>(given_.orig_rax); }
  uint64_t argument(int index) const;
  int integer(int index) const { return static_cast<int>(argument(index)); }
  /// Both return nullopt if the memory that the argument points to cannot be read.
  std::optional<std::string> text(int index) const;
  std::optional<std::string> bytes(int index, size_t count) const;
  bool write(uint64_t address, const std::string& bytes) const;

  void replace(int index, uint64_t value);
  void replace(int index, const std::string& text);
  /// Skips the real call and gives the job `result`, which is -errno for an error.
  void answer(long result);
  void await_return() { is_awaited_ = true; }
  /// Returns whether the thread will stop again when the call returns.
  bool resume() const;

  /// These two serve the stop on return. finish() restores the job's original arguments.
  long result() const;
  void finish(long result) const;

 private:
  pid_t thread_;
  user_regs_struct given_{};
  user_regs_struct changed_{};
  uint64_t free_stack_ = 0;
  bool is_answered_ = false;
  bool is_awaited_ = false;
};

long or_error(long result);

}  // namespace warpmark::landlock
