#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "support/files.hpp"

namespace warpmark {

/// Bytes are immutable and cheap to copy. Those of a file are mapped, and outlive its name.
class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(std::string text);
  /// Throws CannotRun.
  static Bytes of_file(const fs::path& file);
  /// The viewed bytes must outlive the result.
  static Bytes viewing(std::string_view bytes);

  std::string_view view() const { return view_; }
  Bytes from(size_t offset) const;

 private:
  std::shared_ptr<const void> owner_;
  std::string_view view_;
};

}  // namespace warpmark
