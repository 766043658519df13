#include <fmt/format.h>

#include <algorithm>

#include "checks/kinds/kinds.hpp"
#include "intake/image.hpp"
#include "intake/lists.hpp"
#include "support/text.hpp"

// A picture of the part's table: valid and not blank. What it shows is for the marker to see.
namespace warpmark::checks {
namespace {

using result::Status;

constexpr size_t kMostShownBytes = 4 << 20;

std::string stem_of(const spec::Table& table) {
  return intake::label_of(fs::path(table.file).stem().string());
}

bool has_extension(const fs::path& file, std::string_view extensions) {
  return std::ranges::count(split_words(extensions), lower(file.extension().string())) > 0;
}

/// The part that a picture belongs to: by the name of its table, or else by the first other name
/// that fits, in the order of the parts. Null if its name tells nothing.
const spec::Part* owner_of(const fs::path& file, const spec::Assignment& assignment) {
  const std::string name = intake::label_of(file.stem().string());
  for (const bool by_table : {true, false}) {
    for (const spec::Part& part : assignment.parts) {
      for (const spec::Node& check : part.checks) {
        if (check["kind"].text() != "plot") continue;
        const std::vector<std::string> names =
            by_table ? std::vector{stem_of(*part.table)} : check.texts_of("also_called");
        if (std::ranges::any_of(names,
                                [&](const std::string& word) { return contains(name, word); }))
          return &part;
      }
    }
  }
  return nullptr;
}

class PlotCheck : public Check {
 public:
  explicit PlotCheck(const Setup& setup)
      : credits_(setup.node["credits"].number()), stem_(fs::path(setup.table().file).stem()) {}

  double credits() const override { return credits_; }

  void judge(const Evidence& evidence, result::Part& marks) const override {
    result::Item item{"plot", Status::Failed, 0, credits_, "none"};
    result::Finding finding{
        .code = "missing-file", .message = "There is no plot.", .file = stem_ + ".svg"};
    finding.hint =
        fmt::format("Hand in {} as PNG, SVG or PDF. `warpmark sweep` writes one.", stem_);
    for (const fs::path& file : evidence.submission.files) {
      const bool is_accepted = has_extension(file, ".png .svg .pdf");
      if (!is_accepted && !has_extension(file, ".jpg .jpeg .gif .bmp .webp .eps")) continue;
      const spec::Part* owner = owner_of(file, evidence.assignment);
      if (owner && owner != &evidence.part) continue;
      const std::string bytes = is_accepted ? evidence.submission.read(file) : "";
      const intake::ImageFacts image = intake::inspect_image(bytes);
      if (owner && !image.blank) {
        if (bytes.size() <= kMostShownBytes)
          marks.pictures.push_back({file, image.media_type, bytes});
        return record(marks, {"plot", Status::Passed, credits_, credits_, file}, {});
      }
      if (owner && is_accepted) {
        item = {"plot", Status::Failed, 0, credits_, file};
        finding.code = image.media_type.empty() ? "plot-invalid" : "plot-blank";
        finding.message =
            image.media_type.empty() ? "The plot is no valid image." : "The plot is blank.";
        finding.file = file;
      } else if (finding.code == "missing-file" && (!image.blank || !is_accepted)) {
        item = {"plot", Status::Review, 0, credits_, file};
        finding.code = "plot-unclear";
        finding.message = owner ? "The plot is in a format that warpmark cannot read."
                                : "This may be the plot, but its name does not say so.";
        finding.file = file;
      }
    }
    record(marks, item, finding);
  }

 private:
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
