#include "submission/formats/image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <qpdf/Pipeline.hh>
#include <qpdf/QPDF.hh>
#include <set>
#include <utility>

#include "submission/file_kind.hpp"
#include "submission/formats/raster.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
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
  /// This is the depth of the enclosing `defs` element, whose shapes are not drawn.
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

/// In a PDF stream, strokes and images count as a drawing, and a few fills as background.
int marks_of(std::string_view content) {
  static const std::set<std::string_view> drawing{"S", "s", "Do", "BI"};
  static const std::set<std::string_view> filling{"f", "f*", "B", "B*", "b"};
  if (content.find('\0') != std::string_view::npos) return 0;  // Fonts and profiles are binary.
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

class PdfContent : public Pipeline {
 public:
  PdfContent() : Pipeline("content", nullptr) {}

  void write(const unsigned char* data, size_t bytes) override {
    total += bytes;
    if (total >= kMostInflatedBytes) throw std::length_error("too much content");
    text.append(reinterpret_cast<const char*>(data), bytes);
  }
  void finish() override {}

  std::string text;
  size_t total = 0;
};

ImageFacts inspect_pdf(std::string_view bytes) try {
  QPDF document;
  document.setSuppressWarnings(true);
  document.processMemoryFile("plot", bytes.begin(), bytes.size());
  PdfContent content;
  int marks = 0;
  int streams = 0;
  for (const auto& [number, entry] : document.getXRefTable()) {
    // Streams are never inside object streams, so compressed objects need no unpacking.
    QPDFObjectHandle object =
        entry.getType() == 1 ? document.getObject(number) : QPDFObjectHandle();
    if (!object.isInitialized() || !object.isStream()) continue;
    if (++streams > kMostPdfStreams)
      return ImageFacts::unread(fmt::format("it has more than {} streams", kMostPdfStreams));
    object.pipeStreamData(&content, nullptr, 0, qpdf_dl_specialized, true);
    if (content.total >= kMostInflatedBytes)
      return ImageFacts::unread(
          fmt::format("it inflates to more than {} MiB", kMostInflatedBytes >> 20));
    marks += marks_of(std::exchange(content.text, {}));
    if (marks > kMarksOfAnEmptyFigure) break;
  }
  return figure_with(marks, "application/pdf");
} catch (const std::exception&) {
  return ImageFacts::unread("it is locked or damaged");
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

}  // namespace warpmark::submission
