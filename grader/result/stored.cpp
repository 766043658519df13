#include "result/stored.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>
#include <tuple>

#include "support/base64.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

// One line of JSON. A string that is long, or not plain text, is a line of base64 after it, and the
// JSON holds that line's index. A field that is absent keeps its default, so adding one needs no
// new format.
namespace warpmark::result {
namespace {

using Json = nlohmann::json;

constexpr int kFormat = 1;
constexpr size_t kLongestInline = 1000;

/// Names all the fields of a type, in their order. It stops compiling when the type gains one.
#define STORED_FIELDS(Type, ...)                                                          \
  template <class Value, class Visit>                                                     \
  void each_field(const Type* /*tag*/, Value& value, Visit visit) {                       \
    static const auto kNames = split_words(replace_all(#__VA_ARGS__, ",", " "));          \
    auto& [__VA_ARGS__] = value;                                                          \
    auto name = kNames.begin();                                                           \
    std::apply([&](auto&... all) { (visit(*name++, all), ...); }, std::tie(__VA_ARGS__)); \
  }

STORED_FIELDS(Finding, code, message, file, line, expected, observed, hint, credits, source,
              reproduce, run, follows_from, other_file, other_line, other_source, items,
              in_hidden_case)
STORED_FIELDS(Item, id, status, score, max_score, remark, why)
STORED_FIELDS(Chart::Point, x, y, extrapolated)
STORED_FIELDS(Chart::Curve, label, points, limit, limit_label)
STORED_FIELDS(Chart, title, provenance, x_label, y_label, logarithmic, curves)
STORED_FIELDS(Picture, file, media_type, bytes)
STORED_FIELDS(Timeline::Span, lane, label, start, end, faulty)
STORED_FIELDS(Timeline, caption, spans)
STORED_FIELDS(Part, id, title, max_score, findings, reviews, not_run, notes, items, charts,
              pictures, timeline)
STORED_FIELDS(Result, assignment, title, submission, quick, seed, parts, is_self_check)

[[noreturn]] void fail_as_damaged(std::string_view detail) {
  throw CannotRun(fmt::format("a stored result is damaged ({}).", printable(detail, 200)));
}

struct Writer {
  Json write(const std::string& text) {
    if (text.size() <= kLongestInline && printable(text) == text) return text;
    lines.append("\n").append(to_base64(text));
    return line_count++;
  }

  /// JSON has no word for an infinity or a NaN, so they go as their bits.
  static Json write(double number) {
    return std::isfinite(number) ? Json(number) : Json{{"bits", std::bit_cast<uint64_t>(number)}};
  }

  template <class Element>
  Json write(const std::vector<Element>& list) {
    Json json = Json::array();
    for (const Element& element : list) json.push_back(write(element));
    return json;
  }

  template <class Value>
  Json write(const Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      return value;
    } else {
      Json json;
      each_field(&value, value,
                 [&](const std::string& name, const auto& field) { json[name] = write(field); });
      return json;
    }
  }

  std::string lines;
  size_t line_count = 0;
};

struct Reader {
  void read(const Json& json, std::string& text) const {
    if (json.is_string()) return void(json.get_to(text));
    const auto index = json.get<size_t>();
    auto bytes = index < lines.size() ? from_base64(lines[index]) : std::nullopt;
    if (!bytes) fail_as_damaged("a string is missing");
    text = std::move(*bytes);
  }

  static void read(const Json& json, double& number) {
    number = json.is_object() ? std::bit_cast<double>(json.at("bits").get<uint64_t>())
                              : json.get<double>();
  }

  template <class Element>
  void read(const Json& json, std::vector<Element>& list) const {
    for (const Json& element : json.get_ref<const Json::array_t&>())
      read(element, list.emplace_back());
  }

  template <class Value>
  void read(const Json& json, Value& value) const {
    if constexpr (std::is_scalar_v<Value>) {
      json.get_to(value);
    } else {
      const auto& object = json.get_ref<const Json::object_t&>();
      each_field(&value, value, [&](const std::string& name, auto& field) {
        if (const auto found = object.find(name); found != object.end()) read(found->second, field);
      });
    }
  }

  std::vector<std::string> lines;
};

}  // namespace

std::string to_stored(const Result& result) {
  Writer writer;
  Json json;
  json["format"] = kFormat;
  json["result"] = writer.write(result);
  return json.dump() + writer.lines + "\n";
}

Result from_stored(std::string_view text) {
  if (!text.ends_with('\n')) fail_as_damaged("it is cut short");
  const size_t end = text.find('\n');
  try {
    const Json json = Json::parse(text.substr(0, end));
    if (json.at("format") != kFormat) {
      throw CannotRun(
          fmt::format("a stored result has format {}, and this release reads {}. Update warpmark.",
                      json.at("format").dump(), kFormat));
    }
    Reader reader;
    if (end + 1 < text.size())
      reader.lines = split(text.substr(end + 1, text.size() - end - 2), '\n');
    Result result;
    reader.read(json.at("result"), result);
    return result;
  } catch (const Json::exception& error) {
    fail_as_damaged(error.what());
  }
}

}  // namespace warpmark::result
