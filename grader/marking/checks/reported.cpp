#include "marking/checks/reported.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "support/text.hpp"

namespace warpmark::checks {
namespace {

constexpr uint64_t kWholePoison = 0xA5A5A5A5A5A5A5A5;
constexpr uint64_t kFloatPoison = 0x7FA5A5A5;
constexpr uint64_t kDoublePoison = 0x7FF5A5A5A5A5A5A5;

std::optional<std::string> name_after(std::string_view prefix, const std::string& file) {
  if (!file.starts_with(prefix)) return std::nullopt;
  return file.substr(prefix.size());
}

}  // namespace

Reported::Reported(std::string_view report) {
  const std::string type = " " + std::string(report.substr(0, 2)) + " ";
  if (report.size() < 2 || !contains(" f4 f8 i1 i2 i4 i8 u1 u2 u4 u8 ", type)) return;
  kind_ = report[0];
  width_ = report[1] - '0';
  bytes_ = report.substr(2);
}

uint64_t Reported::bits(size_t index) const {
  uint64_t value = 0;
  std::memcpy(&value, bytes_.data() + index * width_, width_);
  return value;
}

int64_t Reported::as_signed(size_t index) const {
  const size_t unused = 64 - 8 * width_;
  return static_cast<int64_t>(bits(index) << unused) >> unused;
}

double Reported::operator[](size_t index) const {
  if (kind_ == 'i') return static_cast<double>(as_signed(index));
  if (kind_ == 'u') return static_cast<double>(bits(index));
  return width_ == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits(index)))
                     : std::bit_cast<double>(bits(index));
}

std::string Reported::text(size_t index) const {
  if (kind_ == 'i') return std::to_string(as_signed(index));
  if (kind_ == 'u') return std::to_string(bits(index));
  const double value = (*this)[index];
  return width_ == 4 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

bool Reported::is_unwritten(size_t index) const {
  // Integers of one or two bytes equal the poison by chance too often.
  if (is_whole()) return width_ >= 4 && bits(index) == kWholePoison >> (64 - 8 * width_);
  return bits(index) == (width_ == 4 ? kFloatPoison : kDoublePoison);
}

bool Reported::comes_from_poison(size_t index) const {
  // Arithmetic sets a NaN's quiet bit, and may change its sign. Guards differ in the lowest byte.
  const uint64_t changing = width_ == 4 ? 0x804000FF : 0x80080000000000FF;
  return !is_whole() &&
         ((bits(index) ^ (width_ == 4 ? kFloatPoison : kDoublePoison)) & ~changing) == 0;
}

std::map<std::string, Reported> reported_values(const evidence::Run& run) {
  std::map<std::string, Reported> values;
  for (const auto& [file, bytes] : run.reports) {
    if (const auto name = name_after("values.", file)) values.emplace(*name, bytes);
  }
  return values;
}

std::map<std::string, std::string> reported_failures(const evidence::Run& run) {
  std::map<std::string, std::string> failures;
  for (const auto& [file, bytes] : run.reports) {
    if (const auto name = name_after("failure.", file))
      failures[*name] = printable(bytes.substr(0, bytes.find('\n')), 600);
  }
  return failures;
}

bool harness_finished(const evidence::Run& run) {
  const auto marks = run.reports.find("harness");
  // A forked process may also write an end mark, so ends can outnumber starts.
  return marks != run.reports.end() &&
         std::ranges::count(marks->second, ')') >= std::ranges::count(marks->second, '(');
}

std::optional<std::vector<double>> reported_numbers(const evidence::Run& run,
                                                    const std::string& name) {
  const std::map<std::string, Reported> values = reported_values(run);
  const auto found = values.find(name);
  if (found == values.end()) return std::nullopt;
  std::vector<double> numbers(found->second.size());
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = found->second[i];
  return numbers;
}

}  // namespace warpmark::checks
