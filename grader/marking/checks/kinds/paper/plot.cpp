#include <fmt/format.h>

#include <algorithm>

#include "marking/checks/paper/build_folders.hpp"
#include "marking/checks/paper/file_names.hpp"
#include "marking/checks/paper/own_work.hpp"
#include "marking/checks/paper/text_plots.hpp"
#include "marking/checks/registry.hpp"
#include "submission/formats/image.hpp"
#include "submission/names.hpp"
#include "support/text.hpp"

namespace warpmark::checks::plot_kind {
namespace {

using result::Status;
using submission::FileKind;
using submission::ImageFacts;

constexpr size_t kMostShownBytes = 4 << 20;
constexpr int kMostInspected = 4;

/// A zip archive stores the names of its entries as plain text.
bool holds_a_chart(const std::string& workbook) {
  return contains(workbook, "xl/charts/") || contains(workbook, "xl/media/");
}

fs::path duplicate_of(const std::string& bytes, const OwnWork& work, const Evidence& evidence) {
  for (const auto& [file, kind] : work.files()) {
    if (kind != FileKind::Picture && kind != FileKind::Pdf) continue;
    const spec::Part* owner = plot_owner(file, evidence.assignment);
    if (owner && owner != &evidence.part &&
        fs::file_size(evidence.submission.root / file) == bytes.size() &&
        evidence.submission.read(file) == bytes)
      return file;
  }
  return {};
}

class PlotCheck : public Check {
 public:
  explicit PlotCheck(const Setup& setup)
      : credits_(setup.node["credits"].number()), stem_(fs::path(setup.table().file).stem()) {}

  double credits() const override { return credits_; }

  void judge(const Evidence& evidence, result::Part& marks) const override {
    result::Finding finding{
        .code = "missing-file", .message = "There is no plot.", .file = stem_ + ".svg"};
    finding.hint =
        fmt::format("Hand in {} as PNG, JPEG, SVG or PDF. `warpmark sweep` writes one.", stem_);
    const submission::Submission files = with_build_folders(evidence.submission);
    OwnWork work(evidence.assignment, files);
    Doubts doubts;
    int inspected = 0;
    for (const auto& [file, kind] : candidates(work, evidence)) {
      if (kind != FileKind::Picture && kind != FileKind::Pdf) {
        doubts.emplace_back(file, "warpmark reads no plot from it");
        continue;
      }
      if (plot_owner(file, evidence.assignment) != &evidence.part) {
        doubts.emplace_back(file, "its name does not say so");
        continue;
      }
      if (++inspected > kMostInspected) {
        doubts.emplace_back(file, fmt::format("only {} pictures are opened", kMostInspected));
        continue;
      }
      const std::string bytes =
          read_file(evidence.submission.root / file, submission::kMostImageBytes + 1);
      const ImageFacts image = submission::inspect_image(bytes);
      if (image.state == ImageFacts::Drawn) {
        if (const fs::path duplicate = duplicate_of(bytes, work, evidence); !duplicate.empty()) {
          doubts.emplace_back(file, "it is the same picture as " + duplicate.string());
          continue;
        }
        if (bytes.size() <= kMostShownBytes)
          marks.pictures.push_back({file, image.media_type, bytes});
        return record(marks, {"plot", Status::Passed, credits_, credits_, file}, {});
      }
      if (image.state == ImageFacts::Unread) doubts.emplace(doubts.begin(), file, image.problem);
      const bool is_blank = image.state == ImageFacts::Blank;
      if (is_blank && kind == FileKind::Pdf && !table_owner(file, evidence.assignment))
        doubts.emplace_back(file, "it seems to be a document without a drawing");
      finding.code = is_blank ? "plot-blank" : "plot-invalid";
      finding.message = is_blank ? "The plot is blank." : "The plot is no valid image.";
      finding.file = file;
    }
    add_texts(work, evidence, doubts);
    if (!doubts.empty()) return hold(doubts, finding, marks);
    for (const fs::path& file : files.files) {
      if (finding.code != "missing-file" || !is_empty_plot(file, evidence)) continue;
      finding.code = "plot-invalid";
      finding.message = "The plot is an empty file.";
      finding.file = file;
    }
    record(marks,
           {"plot", Status::Failed, 0, credits_,
            finding.code == "missing-file" ? "none" : finding.file},
           finding);
  }

 private:
  using Doubts = std::vector<std::pair<fs::path, std::string>>;

  static bool is_empty_plot(const fs::path& file, const Evidence& evidence) {
    return submission::has_extension(file, ".jpeg|.jpg|.pdf|.png|.svg") &&
           plot_owner(file, evidence.assignment) == &evidence.part &&
           fs::is_empty(evidence.submission.root / file);
  }

  static void add_texts(OwnWork& work, const Evidence& evidence, Doubts& doubts) {
    for (const OwnFile& file : work.files()) {
      const spec::Part* owner = table_owner(file.path, evidence.assignment);
      if (file.kind != FileKind::Text ||
          (owner && !mentions(file.path, evidence.part, evidence.assignment) &&
           owner != &evidence.part))
        continue;
      const Texts texts = work.read(file);
      if (!texts.problem.empty()) {
        doubts.emplace_back(file.path, "it " + texts.problem);
      } else if (may_hold_a_plot(file.path, work.without_handout(texts.sheets.front()))) {
        doubts.emplace_back(file.path, "it embeds, links to or draws a picture");
      }
    }
  }

  static std::vector<OwnFile> candidates(OwnWork& work, const Evidence& evidence) {
    std::vector<OwnFile> files = work.documents_for(&evidence.part);
    std::ranges::copy_if(work.files(), std::back_inserter(files), [&](const OwnFile& file) {
      return file.kind == FileKind::Workbook && holds_a_chart(evidence.submission.read(file.path));
    });
    // One figure may show two parts, although its name assigns it to only one of them.
    for (const OwnFile& file : work.files()) {
      const spec::Part* owner = plot_owner(file.path, evidence.assignment);
      if (!file.has_text() && owner && owner != &evidence.part &&
          mentions(file.path, evidence.part, evidence.assignment) &&
          std::ranges::count(files, file.path, &OwnFile::path) == 0)
        files.push_back(file);
    }
    std::ranges::stable_sort(files, {}, [&](const OwnFile& file) {
      return table_owner(file.path, evidence.assignment) != &evidence.part;
    });
    return files;
  }

  void hold(const Doubts& doubts, result::Finding finding, result::Part& marks) const {
    std::vector<std::string> places;
    for (const auto& [file, problem] : doubts)
      places.push_back(fmt::format("{} ({})", file.string(), problem));
    finding.code = "plot-unclear";
    finding.message = fmt::format("The plot may be in {}.", submission::some_of(places));
    finding.file = doubts.front().first;
    record(marks, {"plot", Status::Review, 0, credits_, finding.file}, finding);
  }

  double credits_;
  std::string stem_;
};

using spec::Shape;

const Registration kKind(
    {.name = "plot",
     .description =
         "The submission has a plot of the part's table that is a valid image and is not blank.",
     .settings = {{"credits", Shape::Number, "The check is worth this many credits.",
                   spec::kRequired},
                  {"also_called", spec::list_of(Shape::Text),
                   "A file with one of these words in its name also counts as this part's plot."}},
     .on_files = make_check<PlotCheck>});

}  // namespace
}  // namespace warpmark::checks::plot_kind
