#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>

#include "support/files.hpp"

namespace warpmark::sandbox {

/// A seccomp filter. It starts with what no job needs and what lays the kernel open to attack, and
/// lets all else pass. A call that it denies fails; nothing is killed.
class Filter {
 public:
  /// On one argument of a call.
  struct Condition {
    enum Kind { kIs, kIsNot, kIsAbove };
    unsigned argument = 0;
    Kind kind = kIs;
    uint64_t value = 0;
    /// For kIs. The kernel ignores the upper half of most arguments, so the filter must too.
    uint64_t mask = UINT32_MAX;
  };
  using Conditions = std::initializer_list<Condition>;
  static Condition has_bits(unsigned argument, uint64_t bits) {
    return {argument, Condition::kIs, bits, bits};
  }

  static bool is_supported();

  enum Start { kEmpty, kBasic };
  explicit Filter(Start start = kBasic);
  ~Filter();
  Filter(const Filter&) = delete;
  Filter& operator=(const Filter&) = delete;

  /// Calls that this architecture lacks are passed over. With an error of 0 the call seems to work.
  void deny(const char* call, int error, Conditions conditions = {});
  /// All from that number on, whether libseccomp knows them or not.
  void deny_from(int first_call, int error);
  /// Stops the caller for its tracer.
  void trace(int call, const std::optional<Condition>& when);

  /// The compiled program, as bubblewrap reads it.
  Descriptor file() const;
  /// For this process and all that it starts.
  void enforce() const;

 private:
  void add(int call, uint32_t action, Conditions conditions);

  void* context_;
};

}  // namespace warpmark::sandbox
