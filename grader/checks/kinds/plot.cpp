#include <fmt/format.h>

#include <algorithm>

#include "checks/kinds/kinds.hpp"
#include "checks/paper/file_names.hpp"
#include "checks/paper/own_work.hpp"
#include "intake/image.hpp"
#include "intake/names.hpp"
#include "support/text.hpp"

// A picture of the part's table: valid and not blank. What it shows is for the marker to see.
namespace warpmark::checks {
namespace {

using intake::FileKind;
using intake::ImageFacts;
using result::Status;

constexpr size_t kMostShownBytes = 4 << 20;
constexpr int kMostInspected = 4;

/// A zip lists the names of its entries as plain text.
bool holds_a_chart(const std::string& workbook) {
  return contains(workbook, "xl/charts/") || contains(workbook, "xl/media/");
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
    std::vector<std::pair<fs::path, std::string>> doubts;
    int inspected = 0;
    for (const auto& [file, kind] : candidates(evidence)) {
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
          read_file(evidence.submission.root / file, intake::kMostImageBytes + 1);
      const ImageFacts image = intake::inspect_image(bytes);
      if (image.state == ImageFacts::Drawn) {
        if (bytes.size() <= kMostShownBytes)
          marks.pictures.push_back({file, image.media_type, bytes});
        return record(marks, {"plot", Status::Passed, credits_, credits_, file}, {});
      }
      if (image.state == ImageFacts::Unread) doubts.emplace(doubts.begin(), file, image.problem);
      const bool is_blank = image.state == ImageFacts::Blank;
      finding.code = is_blank ? "plot-blank" : "plot-invalid";
      finding.message = is_blank ? "The plot is blank." : "The plot is no valid image.";
      finding.file = file;
    }
    if (!doubts.empty()) return hold(doubts, finding, marks);
    record(marks,
           {"plot", Status::Failed, 0, credits_,
            finding.code == "missing-file" ? "none" : finding.file},
           finding);
  }

 private:
  static std::vector<OwnFile> candidates(const Evidence& evidence) {
    OwnWork work(evidence.assignment, evidence.submission);
    std::vector<OwnFile> files = work.documents_for(&evidence.part);
    std::ranges::copy_if(work.files(), std::back_inserter(files), [&](const OwnFile& file) {
      return file.kind == FileKind::Workbook && holds_a_chart(evidence.submission.read(file.path));
    });
    std::ranges::stable_sort(files, {}, [&](const OwnFile& file) {
      return table_owner(file.path, evidence.assignment) != &evidence.part;
    });
    return files;
  }

  void hold(const std::vector<std::pair<fs::path, std::string>>& doubts, result::Finding finding,
            result::Part& marks) const {
    std::vector<std::string> places;
    for (const auto& [file, problem] : doubts)
      places.push_back(fmt::format("{} ({})", file.string(), problem));
    finding.code = "plot-unclear";
    finding.message = fmt::format("The plot may be in {}.", intake::some_of(places));
    finding.file = doubts.front().first;
    record(marks, {"plot", Status::Review, 0, credits_, finding.file}, finding);
  }

  double credits_;
  std::string stem_;
};

using spec::Shape;

const Registration kKind({.name = "plot",
                          .description = "A picture of the part's table: valid, and not blank.",
                          .settings = {{"credits", Shape::Number, "What it is worth.",
                                        spec::kRequired},
                                       {"also_called", spec::list_of(Shape::Text),
                                        "Words in a file's name that mark it as this part's."}},
                          .on_files = make_check<PlotCheck>});

}  // namespace
}  // namespace warpmark::checks
