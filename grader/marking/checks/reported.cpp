#include "marking/checks/reported.hpp"

#include <algorithm>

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
  if (is_one_of(report.substr(0, 2), "f4|f8|i1|i2|i4|i8|u1|u2|u4|u8"))
    *this = Reported(NumberArray(report.substr(0, 2), Bytes::viewing(report.substr(2))));
}

bool Reported::is_unwritten(size_t index) const {
  // Integers of one or two bytes equal the poison by chance too often.
  if (is_whole()) return width() >= 4 && bits(index) == kWholePoison >> (64 - 8 * width());
  return bits(index) == (width() == 4 ? kFloatPoison : kDoublePoison);
}

bool Reported::comes_from_poison(size_t index) const {
  // Arithmetic sets a NaN's quiet bit, and may change its sign. Guards differ in the lowest byte.
  const uint64_t changing = width() == 4 ? 0x804000FF : 0x80080000000000FF;
  return !is_whole() &&
         ((bits(index) ^ (width() == 4 ? kFloatPoison : kDoublePoison)) & ~changing) == 0;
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
