#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace warpmark::report {

/// Writes HTML and SVG, escaping all text and attributes so that student input cannot be markup.
class Markup {
 public:
  /// An attribute with a null name is left out.
  struct Attribute {
    Attribute(const char* key, std::string text) : name(key), value(std::move(text)) {}
    Attribute(const char* key, double number);
    const char* name;
    std::string value;
  };
  using Attributes = std::initializer_list<Attribute>;

  Markup& open(const char* tag, Attributes attributes = {});
  Markup& close();
  Markup& text(std::string_view content);
  Markup& leaf(const char* tag, Attributes attributes, std::string_view content);
  Markup& empty(const char* tag, Attributes attributes);
  /// Appends without escaping, so pass only markup that warpmark made itself.
  Markup& trusted(std::string_view markup);
  std::string finish();

 private:
  void start_tag(const char* tag, Attributes attributes);

  std::string markup_;
  std::vector<const char*> open_;
};

}  // namespace warpmark::report
