#include "marking/report/markup.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace warpmark::report {

Markup::Attribute::Attribute(const char* key, double number)
    : name(key), value(fmt::format("{:.5g}", number)) {}

void Markup::start_tag(const char* tag, Attributes attributes) {
  markup_.append("<").append(tag);
  for (const Attribute& attribute : attributes) {
    if (!attribute.name) continue;
    markup_.append(" ").append(attribute.name).append("=\"");
    text(attribute.value).markup_.append("\"");
  }
}

Markup& Markup::open(const char* tag, Attributes attributes) {
  start_tag(tag, attributes);
  open_.push_back(tag);
  return trusted(">");
}

Markup& Markup::close() {
  markup_.append("</").append(open_.back()).append(">\n");
  open_.pop_back();
  return *this;
}

Markup& Markup::text(std::string_view content) {
  for (const char c : printable(content, SIZE_MAX)) {
    switch (c) {
      case '<': markup_ += "&lt;"; break;
      case '>': markup_ += "&gt;"; break;
      case '&': markup_ += "&amp;"; break;
      case '"': markup_ += "&quot;"; break;
      default: markup_ += c;
    }
  }
  return *this;
}

Markup& Markup::leaf(const char* tag, Attributes attributes, std::string_view content) {
  return open(tag, attributes).text(content).close();
}

Markup& Markup::empty(const char* tag, Attributes attributes) {
  start_tag(tag, attributes);
  return trusted("/>\n");
}

Markup& Markup::trusted(std::string_view markup) {
  markup_ += markup;
  return *this;
}

std::string Markup::finish() {
  while (!open_.empty()) close();
  return std::move(markup_);
}

}  // namespace warpmark::report
