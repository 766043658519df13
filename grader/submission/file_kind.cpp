#include "submission/file_kind.hpp"

#include <algorithm>
#include <array>

#include "submission/includes.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::submission {
namespace {

using enum FileKind;

struct Signature {
  std::string_view bytes;
  FileKind kind;
  size_t offset = 0;
};

constexpr std::array<Signature, 13> kSignatures{{{"\x89PNG", Picture},
                                                 {"\xFF\xD8\xFF", Picture},
                                                 {"GIF8", Picture},
                                                 {"WEBPVP8", Picture, 8},
                                                 {"ftyphei", Picture, 4},
                                                 {"ftypavif", Picture, 4},
                                                 {{"II*\0", 4}, Picture},
                                                 {{"MM\0*", 4}, Picture},
                                                 {"%!PS", Picture},
                                                 {"%PDF-", Pdf},
                                                 {"\xD0\xCF\x11\xE0", Closed},
                                                 {"{\\rtf", Closed},
                                                 {"\177ELF", NoPaper}}};

bool starts_as_svg(std::string_view head) {
  return trim(head).starts_with('<') && contains(head, "<svg") && !contains(lower(head), "<html");
}

/// UTF-16 has zero bytes too, and is recognised by its byte order mark or a text extension.
bool is_binary(const fs::path& file, std::string_view head) {
  return head.find('\0') != std::string_view::npos && !head.starts_with("\xFF\xFE") &&
         !head.starts_with("\xFE\xFF") &&
         !has_extension(file, ".csv|.dat|.err|.log|.md|.out|.tsv|.txt|.yaml|.yml");
}

/// Recognises the output of `check --html` and `check --json`.
bool is_own_report(std::string_view head) {
  return contains(head, "default-src 'none'; img-src data:;") ||
         (head.starts_with('{') && contains(head, "\"max_score\""));
}

bool is_by_product(const fs::path& file) {
  return is_one_of(lower(file.stem().string()), "license|licence|copying") ||
         file.string().ends_with("Zone.Identifier") ||
         has_extension(file, ".ncu-rep|.nsys-rep|.nvprof|.nvvp|.qdrep|.qdstrm");
}

}  // namespace

bool has_extension(const fs::path& file, std::string_view extensions) {
  return is_one_of(lower(file.extension().string()), extensions);
}

FileKind kind_of_file(const fs::path& file, std::string_view head) {
  if (is_metadata(file.filename().string()) || is_by_product(file)) return NoPaper;
  for (const auto& [bytes, kind, offset] : kSignatures) {
    if (head.size() > offset && head.substr(offset).starts_with(bytes)) return kind;
  }
  if (head.empty() || is_c_text(file) || is_build_file(file) || is_own_report(head) ||
      has_extension(file, ".a|.cl|.exe|.gp|.job|.obj|.plt|.pyc|.sbatch|.slurm"))
    return NoPaper;
  if (head.starts_with("PK\3\4"))
    return has_extension(file, ".xlsm|.xlsx") || contains(head, "xl/") ? Workbook : Closed;
  if (starts_as_svg(head) ||
      has_extension(file,
                    ".avif|.bmp|.emf|.eps|.gif|.heic|.heif|.jpeg|.jpg|.png|.svg|.svgz|.tif|"
                    ".tiff|.webp|.wmf"))
    return Picture;
  if (has_extension(file, ".pdf")) return Pdf;
  const bool is_document =
      has_extension(file,
                    ".doc|.docx|.fods|.fodt|.gdoc|.gnumeric|.gsheet|.htm|.html|.ipynb|.ods|.odt|"
                    ".one|.org|.rmd|.rtf|.tex|.typ|.url|.webloc|.xls|.xopp");
  return is_document || is_binary(file, head) || !archive_stem(file.filename()).empty() ? Closed
                                                                                        : Text;
}

}  // namespace warpmark::submission
