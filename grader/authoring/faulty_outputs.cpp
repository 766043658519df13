#include "authoring/faulty_outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "submission/formats/pixels.hpp"
#include "support/text.hpp"

namespace warpmark::authoring {
namespace {

using enum FaultyOutput::Kind;

/// A report starts with its type, such as f4.
constexpr size_t kTypeBytes = 2;
/// The type of a raw file is not known here. Four bytes are a float, or most of a double.
constexpr size_t kRawElementBytes = 4;

std::string with_zeros_at_end(std::string_view bytes, size_t count) {
  count = std::min(count, bytes.size());
  return std::string(bytes.substr(0, bytes.size() - count)).append(count, '\0');
}

/// Whole numbers beside fractions are sizes and indices, which an idle program still gets right.
std::string text_with_zeros(std::string_view text, bool only_last) {
  const auto is_of_a_number = [](char c) { return is_digit(c) || c == '.'; };
  std::vector<std::pair<size_t, size_t>> whole;
  std::vector<std::pair<size_t, size_t>> fractions;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!is_digit(text[at])) continue;
    const size_t start = at;
    while (at < text.size() && is_of_a_number(text[at])) ++at;
    (contains(text.substr(start, at - start - 1), ".") ? fractions : whole).emplace_back(start, at);
  }
  std::span numbers(fractions.empty() ? whole : fractions);
  if (only_last && !numbers.empty()) numbers = numbers.last(1);
  std::string changed(text);
  for (const auto& [start, end] : numbers)
    std::replace_if(&changed[start], &changed[end], is_digit, '0');
  return changed;
}

std::optional<std::string> picture_with_zeros(const Bytes& file, bool only_last) {
  const submission::NumberArray pixels = submission::read_picture(file, SIZE_MAX / 16);
  const size_t channels = pixels.shape.at(2);
  if (channels != 1 && channels != 3) return std::nullopt;
  std::string picture = fmt::format("P{} {} {} {}\n", channels == 1 ? 5 : 6, pixels.shape[1],
                                    pixels.shape[0], pixels.brightest);
  bool is_changed = false;
  for (size_t i = 0; i < pixels.size(); ++i) {
    const uint64_t value = only_last && i + channels < pixels.size() ? pixels.bits(i) : 0;
    is_changed |= value != pixels.bits(i);
    if (pixels.brightest > UINT8_MAX) picture += static_cast<char>(value >> 8);
    picture += static_cast<char>(value);
  }
  return is_changed ? std::optional(picture) : std::nullopt;
}

std::string file_with_zeros(const Bytes& file, bool only_last) {
  const std::string_view bytes = file.view();
  try {
    if (!bytes.starts_with("\x93NUMPY"))
      return picture_with_zeros(file, only_last).value_or(std::string(bytes));
    const submission::NumberArray numbers = submission::read_npy(file);
    return with_zeros_at_end(bytes, numbers.width() * (only_last ? 1 : numbers.size()));
  } catch (const submission::UnreadableArray&) {
    const auto is_binary = [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' '); };
    return std::ranges::none_of(bytes, is_binary)
               ? text_with_zeros(bytes, only_last)
               : with_zeros_at_end(bytes, only_last ? kRawElementBytes : bytes.size());
  }
}

std::string faulty_file(FaultyOutput::Kind kind, const fs::path& name, const Bytes& right,
                        const spec::Case& test_case) {
  if (kind == Zeros || kind == LastElement) return file_with_zeros(right, kind == LastElement);
  for (const plan::CaseFile& input : test_case.inputs) {
    if (kind == Input && fs::path(input.name).extension() == name.extension())
      return std::string(Bytes::of_file(input.path).view());
  }
  return std::string(right.view());
}

std::string faulty_report(FaultyOutput::Kind kind, const std::string& name,
                          const std::string& right, const evidence::Run& run) {
  const auto is_alike = [&](const std::string& other) {
    return other.size() == right.size() && other.starts_with(right.substr(0, kTypeBytes));
  };
  const auto initial = run.reports.find("initial." + name);
  std::string zeros = with_zeros_at_end(right, right.size() - kTypeBytes);
  const std::string& untouched =
      initial != run.reports.end() && is_alike(initial->second) ? initial->second : zeros;
  if (kind == Zeros) return zeros;
  if (kind == EmptyFunction) return untouched;
  const size_t kept = right.size() - (right[1] - '0');
  if (kind == LastElement) return right.substr(0, kept) + untouched.substr(kept);
  for (const auto& [other, bytes] : run.reports) {
    if (other.starts_with("input.") && is_alike(bytes)) return bytes;
  }
  return right;
}

bool has_check(const spec::Part& part, std::string_view kind) {
  return std::ranges::any_of(part.checks,
                             [&](const spec::Node& check) { return check["kind"].text() == kind; });
}

}  // namespace

bool FaultyOutput::apply(const spec::Part& part, const spec::Case& test_case,
                         evidence::Run& run) const {
  constexpr std::string_view kValues = "values.";
  bool is_changed = false;
  const auto noting = [&](std::string_view right, std::string faulty) {
    is_changed |= right != faulty;
    return faulty;
  };
  for (auto& [report, bytes] : run.reports) {
    if (report.starts_with(kValues) && bytes.size() > kTypeBytes && has_check(part, "results"))
      bytes = noting(bytes, faulty_report(kind, report.substr(kValues.size()), bytes, run));
  }
  for (auto& [file, content] : run.outputs) {
    if (has_check(part, "files"))
      content = Bytes(noting(content.view(), faulty_file(kind, file, content, test_case)));
  }
  std::string& printed = run.outcome.output;
  if (!has_check(part, "output")) return is_changed;
  if (kind == Zeros || kind == LastElement) {
    printed = noting(printed, text_with_zeros(printed, kind == LastElement));
  } else if (kind == Input) {
    const fs::path& file = test_case.input_file.path;
    printed = noting(printed, file.empty() ? test_case.standard_input
                                           : std::string(Bytes::of_file(file).view()));
  }
  return is_changed;
}

std::span<const FaultyOutput> faulty_outputs() {
  static constexpr std::array kAll{
      FaultyOutput{Zeros, "zeros", "An output of zeros"},
      FaultyOutput{Input, "input", "The input unchanged"},
      FaultyOutput{LastElement, "last-element", "An output whose last element is missing"},
      FaultyOutput{EmptyFunction, "empty-function", "What an empty function leaves"}};
  return kAll;
}

}  // namespace warpmark::authoring
