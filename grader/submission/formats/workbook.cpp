#include "submission/formats/workbook.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <map>
#include <pugixml.hpp>

#include "submission/formats/archive.hpp"
#include "submission/formats/cell_formats.hpp"
#include "support/text.hpp"

// The .xlsx format is parsed here, since no library is in both Debian 12 and conda-forge.
namespace warpmark::submission {
namespace {

constexpr const char* kWorkbookPart = "xl/workbook.xml";
constexpr size_t kMostWorkbookXmlBytes = 32 << 20;
constexpr size_t kMostWorkbookTextBytes = 16 << 20;
constexpr size_t kMostWorkbookCells = 2'000'000;
constexpr size_t kMostFormatBytes = 255;

/// Some writers put a prefix such as "x:" before each name.
bool has_local_name(const char* name, std::string_view wanted) {
  const char* colon = std::strchr(name, ':');
  return (colon ? colon + 1 : name) == wanted;
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node node) { return has_local_name(node.name(), name); });
}

/// Joins rich-text runs, and omits the phonetic guides of Japanese names.
std::string string_in(pugi::xml_node item) {
  std::string text;
  for (const pugi::xml_node piece : item)
    text += (has_local_name(piece.name(), "r") ? child_named(piece, "t") : piece).child_value();
  return replace_all(replace_all(text, "_x000D_", ""), "_x005F_", "_");
}

/// Returns 28 for "AB7", and 0 for a cell without a reference.
size_t column_number(std::string_view reference) {
  size_t number = 0;
  for (const char c : lower(reference.substr(0, 3))) {
    if (is_letter(c)) number = number * 26 + (c - 'a' + 1);
  }
  return number;
}

class WorkbookReader {
 public:
  explicit WorkbookReader(std::string_view bytes) {
    visit_archive("", bytes, [&](const Entry& entry) {
      const std::string name = lower(join(entry.path, "/"));
      if (entry.kind == Entry::File && (name.ends_with(".xml") || name.ends_with(".rels")))
        unpack(entry, parts_[name]);
      return true;
    });
  }

  std::vector<std::string> sheets() {
    std::map<std::string, std::string> targets;
    for (const pugi::xml_node link : root_of("xl/_rels/workbook.xml.rels")) {
      const fs::path target = fs::path("/xl") / link.attribute("Target").value();
      const std::string part = target.lexically_normal().relative_path();
      const std::string_view type = link.attribute("Type").value();
      targets[link.attribute("Id").value()] = part;
      if (type.ends_with("/styles")) read_formats(root_of(part));
      if (!type.ends_with("/sharedStrings")) continue;
      for (const pugi::xml_node item : root_of(part)) strings_.push_back(string_in(item));
    }
    const pugi::xml_node workbook = root_of(kWorkbookPart);
    counts_from_1904_ = child_named(workbook, "workbookPr").attribute("date1904").as_bool();
    std::vector<std::string> all;
    for (const pugi::xml_node sheet : child_named(workbook, "sheets")) {
      if (is_one_of(sheet.attribute("state").value(), "hidden|veryHidden")) continue;
      const pugi::xml_attribute id = sheet.find_attribute(
          [](pugi::xml_attribute attribute) { return has_local_name(attribute.name(), "id"); });
      if (const auto rows = child_named(root_of(targets[id.value()]), "sheetData"))
        all.push_back(csv_of(grid_of(rows)));
    }
    return all;
  }

 private:
  struct Grid {
    size_t width = 0;
    std::vector<std::vector<std::string>> rows;
  };

  void unpack(const Entry& entry, std::string& content) {
    std::array<char, 1 << 16> block{};
    while (const size_t count = entry.read(block)) {
      xml_bytes_ += count;
      if (xml_bytes_ > kMostWorkbookXmlBytes) throw Damaged("it holds more than 32 MiB of XML");
      content.append(block.data(), count);
    }
  }

  /// A part can be parsed only once, so a file cannot multiply the work by naming it often.
  pugi::xml_node root_of(const std::string& name) {
    const auto part = parts_.extract(lower(name));
    pugi::xml_document& document = documents_[name];
    if (part.empty() || !document.load_buffer(part.mapped().data(), part.mapped().size(),
                                              pugi::parse_default | pugi::parse_ws_pcdata_single))
      throw Damaged("a part of the workbook is missing or broken");
    return document.document_element();
  }

  void read_formats(pugi::xml_node styles) {
    std::map<int, std::string> own;
    for (const pugi::xml_node format : child_named(styles, "numFmts")) {
      own[format.attribute("numFmtId").as_int()] =
          std::string_view(format.attribute("formatCode").value()).substr(0, kMostFormatBytes);
    }
    for (const pugi::xml_node style : child_named(styles, "cellXfs")) {
      const int number = style.attribute("numFmtId").as_int();
      formats_.push_back(own.contains(number) ? own[number] : built_in_format(number));
    }
  }

  std::string text_in(pugi::xml_node cell) const {
    const std::string_view type = cell.attribute("t").as_string("n");
    const pugi::xml_text saved = child_named(cell, "v").text();
    const std::string value = saved.get();
    if (type == "inlineStr") return string_in(child_named(cell, "is"));
    // A formula that was never computed must not pass for an empty cell.
    if (const auto formula = child_named(cell, "f"); formula && value.empty() && type != "str")
      return std::string("=") + formula.child_value();
    if (value.empty()) return "";
    if (type == "b") return saved.as_bool() ? "TRUE" : "FALSE";
    if (type == "s") {
      if (saved.as_ullong() >= strings_.size()) throw Damaged("the text of a cell is missing");
      return strings_[saved.as_ullong()];
    }
    double number = NAN;
    if (type == "n") std::from_chars(value.data(), value.data() + value.size(), number);
    const size_t style = cell.attribute("s").as_uint();
    return std::isfinite(number) ? cell_text(number, style < formats_.size() ? formats_[style] : "",
                                             counts_from_1904_)
                                 : value;
  }

  Grid grid_of(pugi::xml_node rows) {
    Grid grid;
    size_t line = 0;
    for (const pugi::xml_node row : rows) {
      line = std::max<size_t>(line + 1, row.attribute("r").as_uint());
      size_t column = 0;
      for (const pugi::xml_node cell : row) {
        column = std::max(column + 1, column_number(cell.attribute("r").value()));
        std::string text = text_in(cell);
        if (text.empty()) continue;
        grid.width = std::max(grid.width, column);
        text_bytes_ += text.size();
        if (text_bytes_ > kMostWorkbookTextBytes) throw Damaged("it has more than 16 MiB of text");
        if (cells_ + grid.width * line > kMostWorkbookCells)
          throw Damaged("it has more than 2 million cells");
        grid.rows.resize(line);
        grid.rows.back().resize(column);
        grid.rows.back().back() = std::move(text);
      }
    }
    cells_ += grid.width * grid.rows.size();
    return grid;
  }

  static std::string csv_of(Grid grid) {
    std::string csv;
    for (std::vector<std::string>& row : grid.rows) {
      row.resize(grid.width);
      for (std::string& cell : row) {
        if (cell.find_first_of(",;|\t\r\n\"") != std::string::npos)
          cell = '"' + replace_all(cell, "\"", "\"\"") + '"';
      }
      csv.append(join(row, ",")).append("\n");
    }
    return csv;
  }

  std::map<std::string, std::string> parts_;
  std::map<std::string, pugi::xml_document> documents_;
  std::vector<std::string> strings_;
  std::vector<std::string> formats_;
  bool counts_from_1904_ = false;
  size_t xml_bytes_ = 0;
  size_t text_bytes_ = 0;
  size_t cells_ = 0;
};

}  // namespace

bool is_workbook(std::string_view bytes) {
  if (!bytes.starts_with("PK\3\4")) return false;
  bool found = false;
  try {
    visit_archive("", bytes, [&](const Entry& entry) {
      found = lower(join(entry.path, "/")) == kWorkbookPart;
      return !found;
    });
  } catch (const Damaged&) {
    return false;
  }
  return found;
}

std::vector<std::string> workbook_sheets(std::string_view bytes) {
  return WorkbookReader(bytes).sheets();
}

}  // namespace warpmark::submission
