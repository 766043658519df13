#include "intake/image.hpp"

#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <pugixml.hpp>
#include <set>
#include <vector>

#include "support/text.hpp"

namespace warpmark::intake {
namespace {

constexpr uint64_t kMostPixels = 100'000'000;
/// An empty figure still has a background and perhaps a frame.
constexpr int kMarksOfAnEmptyFigure = 2;

ImageFacts inspect_png(std::string_view bytes) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) == 0) return {};
  const uint64_t count = uint64_t{image.width} * image.height;
  if (count > kMostPixels) {
    png_image_free(&image);
    return {};
  }
  image.format = PNG_FORMAT_RGBA;
  std::vector<uint32_t> pixels(count);
  if (png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) == 0) return {};
  for (uint32_t& pixel : pixels) pixel = pixel >> 24 == 0 ? 0 : pixel;
  const auto inked =
      std::ranges::count_if(pixels, [&](uint32_t pixel) { return pixel != pixels[0]; });
  constexpr int kLeastInk = 16;
  return {"image/png", inked < kLeastInk};
}

std::string local_name(const pugi::xml_node& node) {
  const std::string name = node.name();
  return name.substr(name.find(':') + 1);
}

ImageFacts inspect_svg(std::string_view bytes) {
  pugi::xml_document document;
  if (!document.load_buffer(bytes.data(), bytes.size()) ||
      local_name(document.document_element()) != "svg")
    return {};
  static const std::set<std::string> shapes{"path", "line",    "circle", "ellipse",
                                            "rect", "polygon", "use"};
  int marks = 0;
  for (const auto& found : document.select_nodes("//*[not(ancestor::*[local-name()='defs'])]")) {
    const std::string name = local_name(found.node());
    const std::string_view path = found.node().attribute("d").value();
    const bool is_open_path =
        name == "path" && !path.empty() && path.find_first_of("zZ") == std::string_view::npos;
    const bool is_curve =
        name == "polyline" && !trim(found.node().attribute("points").value()).empty();
    if (is_open_path || is_curve || name == "image") return {"image/svg+xml", false};
    marks += shapes.contains(name) ? 1 : 0;
  }
  return {"image/svg+xml", marks <= kMarksOfAnEmptyFigure};
}

/// As much as can be inflated, or the bytes themselves if they are not compressed.
std::string inflated(std::string_view bytes) {
  std::string text(size_t{1} << 20, '\0');
  uLongf length = text.size();
  const int status = uncompress(reinterpret_cast<Bytef*>(text.data()), &length,
                                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return status == Z_DATA_ERROR ? std::string(bytes) : text.substr(0, length);
}

ImageFacts inspect_pdf(std::string_view bytes) {
  if (!contains(bytes, "%%EOF") || !contains(bytes, " obj")) return {};
  // Strokes and placed images are a drawing; a few fills are a background.
  static const std::set<std::string> drawing{"S", "s", "Do", "BI"};
  static const std::set<std::string> filling{"f", "f*", "B", "B*", "b"};
  int fills = 0;
  for (size_t end = bytes.find("endstream"); end != std::string_view::npos;
       end = bytes.find("endstream")) {
    const size_t begin = std::min(bytes.find('\n', bytes.find("stream")) + 1, end);
    const std::string content = inflated(bytes.substr(begin, end - begin));
    bytes.remove_prefix(end + std::string_view("endstream").size());
    if (content.find('\0') != std::string::npos) continue;  // a font or a colour profile
    for (const std::string& word : split_words(content)) {
      if (drawing.contains(word)) return {"application/pdf", false};
      fills += filling.contains(word) ? 1 : 0;
    }
  }
  return {"application/pdf", fills <= kMarksOfAnEmptyFigure};
}

}  // namespace

ImageFacts inspect_image(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return inspect_png(bytes);
  return bytes.starts_with("%PDF-") ? inspect_pdf(bytes) : inspect_svg(bytes);
}

}  // namespace warpmark::intake
