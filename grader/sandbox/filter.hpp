#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>

#include "support/files.hpp"

namespace warpmark::sandbox {

/// This seccomp filter is a deny list: a denied call fails with an error, and nothing is killed.
class Filter {
 public:
  struct Condition {
    enum Kind { kIs, kIsNot, kIsAbove };
    unsigned argument = 0;
    Kind kind = kIs;
    uint64_t value = 0;
    /// Only kIs uses the mask. The kernel ignores the upper half of most arguments, so this must.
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

  /// Skips calls that this architecture lacks. An `error` of 0 makes the call seem to succeed.
  void deny(const char* call, int error, Conditions conditions = {});
  void deny_from(int first_call, int error);
  void trace(int call, const std::optional<Condition>& when);

  Descriptor file() const;
  void enforce() const;

 private:
  void add(int call, uint32_t action, Conditions conditions);

  void* context_;
};

}  // namespace warpmark::sandbox
