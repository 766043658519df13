#include "marking/result/stored.hpp"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include <bit>

#include "support/serial.hpp"
#include "support/text.hpp"

namespace warpmark::result {

WARPMARK_FIELDS(StudentView, reproduce, run, hides_message)
WARPMARK_FIELDS(Picture, file, media_type, bytes)
WARPMARK_FIELDS(Finding, code, message, file, line, expected, observed, hint, credits, source,
                reproduce, run, follows_from, other_file, other_line, other_source, items,
                in_hidden_case, for_student, map, pictures)
WARPMARK_FIELDS(Item, id, status, score, max_score, remark, why)
WARPMARK_FIELDS(Chart::Point, x, y, extrapolated)
WARPMARK_FIELDS(Chart::Curve, label, points, limit, limit_label)
WARPMARK_FIELDS(Chart, title, provenance, x_label, y_label, logarithmic, curves)
WARPMARK_FIELDS(Figure, id, seconds, ratio, rate, is_measured, device, text)
WARPMARK_FIELDS(Timeline::Span, lane, label, start, end, faulty)
WARPMARK_FIELDS(Timeline, caption, spans)
WARPMARK_FIELDS(Part, id, title, max_score, findings, reviews, not_run, notes, items, charts,
                pictures, timeline, figures, tolerance_used)
WARPMARK_FIELDS(Result, assignment, title, submission, quick, seed, parts, is_self_check)

namespace {

constexpr int kFormat = 2;

/// Format 1 is one line of JSON. A long or binary string is a later line in base64, and the JSON
/// holds that line's index. An infinity or a NaN is an object that holds its bits.
void restore_values(nlohmann::json& value, const std::vector<std::string>& lines) {
  if (value.contains("bits")) {
    value = std::bit_cast<double>(value["bits"].get<uint64_t>());
  } else if (value.is_number_unsigned()) {
    const size_t line = value.get<size_t>() + 1;
    std::string bytes;
    if (line + 1 >= lines.size() || !absl::Base64Unescape(lines[line], &bytes))
      throw CannotRun("a stored result is damaged (a string is missing).");
    value = std::move(bytes);
  } else if (value.is_structured()) {
    for (const auto& item : value.items()) {
      if (!is_one_of(item.key(), "line|other_line|status|lane|seed"))
        restore_values(item.value(), lines);
    }
  }
}

Result from_format_1(std::string_view text) {
  const std::vector<std::string> lines = split(text, '\n');
  nlohmann::json stored = nlohmann::json::parse(lines.front());
  restore_values(stored.at("result"), lines);
  Result result = stored["result"];
  // Format 1 does not say which reasons for not running a part are fit for students.
  for (Part& part : result.parts) {
    for (Finding& finding : part.not_run) finding.for_student.hides_message = true;
  }
  return result;
}

}  // namespace

std::string to_stored(const Result& result) {
  return to_cbor({{"format", kFormat}, {"result", result}});
}

Result from_stored(std::string_view bytes) {
  return read_or_fail("a stored result", [&] {
    if (bytes.starts_with('{')) return from_format_1(bytes);
    const nlohmann::json stored = from_cbor(bytes);
    if (const int format = stored.at("format"); format != kFormat) {
      throw CannotRun(fmt::format(
          "a stored result has format {}, and this release reads up to {}. Update warpmark.",
          format, kFormat));
    }
    return stored.at("result").get<Result>();
  });
}

}  // namespace warpmark::result
