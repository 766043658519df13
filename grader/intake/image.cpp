#include "intake/image.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>
#include <set>

#include "intake/file_kind.hpp"
#include "intake/raster.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

/// An empty figure still has a background and perhaps a frame.
constexpr int kMarksOfAnEmptyFigure = 2;
constexpr int kDeepestSvg = 256;
constexpr ptrdiff_t kMostSvgTags = 500'000;
constexpr int kMostPdfStreams = 2000;
constexpr size_t kMostInflatedBytes = 16 << 20;

ImageFacts figure_with(int marks, const char* media_type) {
  return {marks > kMarksOfAnEmptyFigure ? ImageFacts::Drawn : ImageFacts::Blank, media_type};
}

std::string_view local_name(const pugi::xml_node& node) {
  const std::string_view name = node.name();
  return name.substr(name.find(':') + 1);
}

/// A curve or an embedded picture is a drawing by itself.
int marks_of(const pugi::xml_node& node) {
  static const std::set<std::string_view> shapes{"path", "line",    "circle", "ellipse",
                                                 "rect", "polygon", "use"};
  const std::string_view name = local_name(node);
  const std::string_view path = node.attribute("d").value();
  const bool is_open_path =
      name == "path" && !path.empty() && path.find_first_of("zZ") == std::string_view::npos;
  const bool is_curve = name == "polyline" && !trim(node.attribute("points").value()).empty();
  if (is_open_path || is_curve || name == "image") return kMarksOfAnEmptyFigure + 1;
  return shapes.contains(name) ? 1 : 0;
}

struct MarkCounter : pugi::xml_tree_walker {
  int marks = 0;
  /// The depth of the `defs` that the walk is in, whose shapes are not drawn.
  int definitions = kDeepestSvg;

  bool for_each(pugi::xml_node& node) override {
    if (depth() <= definitions) {
      definitions = local_name(node) == "defs" ? depth() : kDeepestSvg;
      marks += marks_of(node);
    }
    return depth() < kDeepestSvg;
  }
};

ImageFacts inspect_svg(std::string_view bytes) {
  if (std::ranges::count(bytes, '<') > kMostSvgTags)
    return ImageFacts::unread(fmt::format("it has more than {} tags", kMostSvgTags));
  pugi::xml_document document;
  if (!document.load_buffer(bytes.data(), bytes.size()) ||
      local_name(document.document_element()) != "svg")
    return {};
  MarkCounter counter;
  if (!document.traverse(counter))
    return ImageFacts::unread(fmt::format("its elements are more than {} deep", kDeepestSvg));
  return figure_with(counter.marks, "image/svg+xml");
}

/// As much as fits into the buffer, or the bytes themselves if they are not compressed.
std::string_view inflated(std::string_view bytes, std::string& buffer) {
  uLongf length = buffer.size();
  const int status = uncompress(reinterpret_cast<Bytef*>(buffer.data()), &length,
                                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return status == Z_DATA_ERROR && length == 0 ? bytes : std::string_view(buffer.data(), length);
}

/// Strokes and placed images are a drawing; a few fills are a background.
int marks_of(std::string_view content) {
  static const std::set<std::string_view> drawing{"S", "s", "Do", "BI"};
  static const std::set<std::string_view> filling{"f", "f*", "B", "B*", "b"};
  if (content.find('\0') != std::string_view::npos) return 0;  // a font or a colour profile
  int fills = 0;
  while (!content.empty()) {
    const std::string_view word(content.begin(),
                                std::ranges::find_if(content, [](char c) { return c <= ' '; }));
    content.remove_prefix(std::min(word.size() + 1, content.size()));
    if (word.empty() || !is_letter(word[0])) continue;
    if (drawing.contains(word)) return kMarksOfAnEmptyFigure + 1;
    fills += filling.contains(word) ? 1 : 0;
  }
  return fills;
}

ImageFacts inspect_pdf(std::string_view bytes) {
  if (!contains(bytes, "%%EOF") || !contains(bytes, " obj")) return {};
  constexpr std::string_view kEnd = "endstream";
  std::string buffer(kMostInflatedBytes, '\0');
  int marks = 0;
  int streams = 0;
  size_t total = 0;
  std::string_view rest = bytes;
  for (size_t end = rest.find(kEnd);
       end != std::string_view::npos && marks <= kMarksOfAnEmptyFigure; end = rest.find(kEnd)) {
    if (++streams > kMostPdfStreams)
      return ImageFacts::unread(fmt::format("it has more than {} streams", kMostPdfStreams));
    const std::string_view object = rest.substr(0, end);
    const std::string_view content =
        inflated(object.substr(object.find('\n', object.find("stream")) + 1), buffer);
    rest.remove_prefix(end + kEnd.size());
    if ((total += content.size()) >= kMostInflatedBytes)
      return ImageFacts::unread(
          fmt::format("it inflates to more than {} MiB", buffer.size() >> 20));
    marks += marks_of(content);
  }
  const auto uses = [&](const char* name) { return contains(bytes, name); };
  if (marks <= kMarksOfAnEmptyFigure &&
      std::ranges::any_of(std::array{"/Encrypt", "/ASCII", "/LZW", "/RunLength"}, uses))
    return ImageFacts::unread("it is locked, or packed in a rare way");
  return figure_with(marks, "application/pdf");
}

}  // namespace

ImageFacts inspect_image(std::string_view bytes) {
  if (bytes.size() > kMostImageBytes)
    return ImageFacts::unread(fmt::format("it is larger than {} MiB", kMostImageBytes >> 20));
  if (bytes.starts_with("\x89PNG")) return inspect_png(bytes);
  if (bytes.starts_with("\xFF\xD8\xFF")) return inspect_jpeg(bytes);
  if (bytes.starts_with("%PDF-")) return inspect_pdf(bytes);
  const ImageFacts svg = inspect_svg(bytes);
  const std::string_view head = bytes.substr(0, kHeadBytes);
  const bool is_foreign = head.starts_with("%!PS") || head.find('\0') != std::string_view::npos;
  return svg.state == ImageFacts::Invalid && is_foreign
             ? ImageFacts::unread("it is no PNG, JPEG, SVG or PDF")
             : svg;
}

}  // namespace warpmark::intake
