#include "gpu/vgpu/decode/pointees.hpp"

#include <charconv>
#include <optional>

#include "support/text.hpp"

namespace warpmark::vgpu {
namespace {

struct Declared {
  ptx::Type base{.bytes = 0};
  size_t pointers = 0;
};

/// Parses names mangled by the C++ ABI, in which a repeated type is "S_", "S0_", and so on.
class Signature {
 public:
  explicit Signature(std::string_view text) : text_(text) {}

  bool skip_name() {
    if (!take("_Z")) return false;
    const bool is_nested = take("N");
    take("L");
    if (!take_identifier()) return false;
    while (is_nested && take_identifier()) seen_.emplace_back();
    return !is_nested || take("E");
  }

  std::optional<Declared> take_type() {
    const std::string_view marks = text_.substr(0, text_.find_first_not_of("PKVr"));
    text_.remove_prefix(marks.size());
    std::optional<Declared> type = take_base();
    for (size_t i = marks.size(); type && i-- > 0;) {
      if (marks[i] == 'P') ++type->pointers;
      if (marks[i] == 'P' || i == 0 || marks[i - 1] == 'P') seen_.push_back(*type);
    }
    return type;
  }

 private:
  bool take(std::string_view start) {
    if (!text_.starts_with(start)) return false;
    text_.remove_prefix(start.size());
    return true;
  }

  bool take_identifier() {
    size_t length = 0;
    const size_t digits = leading_digits(text_);
    std::from_chars(text_.begin(), text_.begin() + digits, length);
    if (length == 0 || length > text_.size() - digits) return false;
    text_.remove_prefix(digits + length);
    return true;
  }

  std::optional<Declared> take_base() {
    if (take_identifier()) return seen_.emplace_back();
    for (size_t i = 0; i < seen_.size() && i <= 10; ++i) {
      if (take(i == 0 ? "S_" : "S" + std::to_string(i - 1) + "_")) return seen_[i];
    }
    constexpr std::string_view kLetters = "vbcahstijlmxyfd";
    constexpr std::string_view kBytes = "000002244888848";
    const size_t at = text_.empty() ? std::string_view::npos : kLetters.find(text_[0]);
    if (at == std::string_view::npos) return std::nullopt;
    const bool is_real = text_[0] == 'f' || text_[0] == 'd';
    text_.remove_prefix(1);
    return Declared{
        {is_real ? ptx::Type::Float : ptx::Type::Bits, static_cast<uint8_t>(kBytes[at] - '0')}};
  }

  std::string_view text_;
  std::vector<Declared> seen_;
};

}  // namespace

std::vector<ptx::Type> pointees_of(std::string_view mangled) {
  Signature signature(mangled);
  std::vector<ptx::Type> pointees;
  if (!signature.skip_name()) return pointees;
  while (const auto type = signature.take_type())
    pointees.push_back(type->pointers == 1 ? type->base : Declared{}.base);
  return pointees;
}

}  // namespace warpmark::vgpu
