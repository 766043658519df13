#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <cmath>

#include "marking/checks/comparison.hpp"
#include "marking/checks/values/tokens.hpp"
#include "submission/formats/pixels.hpp"
#include "support/text.hpp"

namespace warpmark::checks::files_kind {
namespace {

using submission::NumberArray;
using submission::UnreadableArray;

constexpr size_t kMostPixels = size_t{1} << 28;
/// A picture of another size is still read and shown, up to this many times the expected pixels.
constexpr size_t kMostOversize = 16;

const std::map<std::string, std::string> kTypes{{"half", "f2"},   {"float", "f4"}, {"double", "f8"},
                                                {"int8", "i1"},   {"int16", "i2"}, {"int32", "i4"},
                                                {"int64", "i8"},  {"uint8", "u1"}, {"uint16", "u2"},
                                                {"uint32", "u4"}, {"uint64", "u8"}};

class Files {
 public:
  explicit Files(const Setup& setup)
      : rule_(setup),
        patterns_(setup.node.texts_of("file")),
        format_(setup.node.text_or("format", setup.node.find("type") ? "raw" : "")),
        type_(kTypes.at(setup.node.text_or("type", "uint8"))),
        has_own_tolerance_(setup.node.find("tolerance") || setup.node.find("absolute")),
        has_own_share_(setup.node.find("tolerance") != nullptr) {
    const std::vector<const spec::Case*> cases = setup.cases();
    if (std::ranges::all_of(cases,
                            [&](const spec::Case* each) { return outputs_of(*each).empty(); }))
      setup.node.fail(
          "this check has no file to compare. Give the cases `expected`, or the program "
          "`outputs`.");
  }

  bool needs_reference(const spec::Case& test_case) const {
    return std::ranges::any_of(outputs_of(test_case), [&](const std::string& name) {
      return !test_case.expected_for(name);
    });
  }

  std::string flaw_of(const Trial& trial, const evidence::Run& run) const {
    for (const std::string& name : outputs_of(trial.test_case)) {
      if (trial.test_case.expected_for(name)) continue;
      if (!run.outputs.contains(name)) return fmt::format("it writes no file '{}'", name);
      try {
        if (const std::string lack = lack_of(name, run.outputs.at(name)); !lack.empty())
          return fmt::format("'{}' holds {}", name, lack);
      } catch (const UnreadableArray& problem) {
        return fmt::format("'{}' {}", name, problem.what());
      }
    }
    return "";
  }

  std::optional<Difference> compare(const Trial& trial) const {
    for (const std::string& name : outputs_of(trial.test_case)) {
      if (!trial.run.outputs.contains(name))
        return Difference{fmt::format("the program writes no file '{}'", name)};
      const plan::CaseFile* expected = trial.test_case.expected_for(name);
      const Bytes wanted =
          expected ? Bytes::of_file(expected->path) : trial.reference->outputs.at(name);
      try {
        if (auto difference = is_text(name) ? compare_text(trial, name, wanted)
                                            : compare_numbers(trial, name, wanted))
          return difference;
      } catch (const UnreadableArray& problem) {
        throw CannotRun(fmt::format("the spec's expected file {} {}.",
                                    expected ? expected->path.string() : name, problem.what()));
      }
    }
    return std::nullopt;
  }

 private:
  std::vector<std::string> outputs_of(const spec::Case& test_case) const {
    std::vector<std::string> names = test_case.outputs;
    std::erase_if(names, [&](const std::string& name) {
      return !patterns_.empty() && std::ranges::none_of(patterns_, [&](const std::string& pattern) {
        return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
      });
    });
    return names;
  }

  std::string format_of(const fs::path& name) const {
    if (!format_.empty()) return format_;
    const std::string extension = lower(name.extension().string());
    if (is_one_of(extension, ".png|.ppm|.pgm|.pnm")) return "picture";
    if (is_one_of(extension, ".npy|.csv")) return extension.substr(1);
    return extension == ".bin" ? "raw" : "text";
  }

  bool is_text(const std::string& name) const { return is_one_of(format_of(name), "text|csv"); }
  Tokens::Style style_of(const std::string& name) const {
    return format_of(name) == "csv" ? Tokens::Table : Tokens::Words;
  }

  static std::string text_in(const Bytes& file) {
    std::string text = decode_text(file.view());
    if (text.find('\0') != std::string::npos)
      throw UnreadableArray("is no text, so the check `files` needs its `type`");
    return text;
  }

  NumberArray numbers_in(const std::string& name, const Bytes& file, size_t most_pixels) const {
    if (format_of(name) == "picture") return submission::read_picture(file, most_pixels);
    if (format_of(name) == "npy") return submission::read_npy(file);
    NumberArray numbers(type_, file);
    if (file.view().size() % numbers.width() != 0)
      throw UnreadableArray("ends in the middle of a number");
    return numbers;
  }

  std::string lack_of(const std::string& name, const Bytes& file) const {
    if (is_text(name)) return lack_in(text_in(file), style_of(name));
    const NumberArray numbers = numbers_in(name, file, kMostPixels);
    for (size_t i = 0; i < numbers.size() && !numbers.is_whole(); ++i) {
      if (std::isnan(numbers[i])) return "NaN";
    }
    return "";
  }

  /// A file's format may print a float as a whole number, so a tolerance that is given covers
  /// those.
  Tolerance tolerance_in(const Trial& trial, size_t count, bool is_whole) const {
    Tolerance tolerance = rule_.in(trial.arguments, count);
    tolerance.covers_whole_numbers = has_own_tolerance_;
    if (is_whole && !has_own_share_) tolerance.relative = 0;
    return tolerance;
  }

  std::optional<Difference> compare_text(const Trial& trial, const std::string& name,
                                         const Bytes& wanted) const {
    return compare_texts(
        "'" + name + "'", decode_text(trial.run.outputs.at(name).view()), text_in(wanted),
        style_of(name),
        [&](size_t count) { return tolerance_in(trial, count, has_own_tolerance_); },
        trial.tolerance_used);
  }

  std::optional<Difference> compare_numbers(const Trial& trial, const std::string& name,
                                            const Bytes& wanted_file) const {
    Reported wanted(numbers_in(name, wanted_file, kMostPixels));
    NumberArray own;
    try {
      own = numbers_in(name, trial.run.outputs.at(name),
                       std::clamp<size_t>(kMostOversize * wanted.size(), kMiB, kMostPixels));
    } catch (const UnreadableArray& problem) {
      return Difference{fmt::format("'{}' {}", name, problem.what())};
    }
    const Tolerance tolerance = tolerance_in(trial, wanted.size(), wanted.is_whole());
    if (wanted.brightest > 0)
      return compare_pictures(name, own, wanted, tolerance, trial.tolerance_used);
    if (const size_t columns = rule_.columns_in(trial.arguments, wanted.size());
        columns > 0 && format_of(name) == "raw")
      wanted.shape = {wanted.size() / columns, columns};
    return compare_arrays(name, Reported(own), wanted, tolerance, trial.tolerance_used);
  }

  ToleranceRule rule_;
  std::vector<std::string> patterns_;
  std::string format_;
  std::string type_;
  bool has_own_tolerance_;
  bool has_own_share_;
};

ProgramCheck make(const Setup& setup) {
  const Files files(setup);
  return comparison(
      setup, "wrong-output",
      {std::bind_front(&Files::flaw_of, files), std::bind_front(&Files::compare, files),
       std::bind_front(&Files::needs_reference, files)});
}

std::vector<std::string> type_names() {
  std::vector<std::string> names;
  names.reserve(kTypes.size());
  for (const auto& [name, type] : kTypes) names.push_back(name);
  return names;
}

using spec::Shape;

const Registration kKind(
    {.name = "files",
     .description =
         "The files that the program writes match the expected ones, or the reference's.",
     .settings = comparison_settings(
         {{"file", spec::list_of(Shape::Text),
           "Only outputs with these names are compared, where `*` matches any text. By default all "
           "are."},
          {"format", spec::one_of({"text", "csv", "raw", "npy", "picture"}),
           "The format of the files. By default it follows from the extension, and is text for an "
           "unknown one."},
          {"type", spec::one_of(type_names()),
           "The files are raw arrays of this type, in little-endian order. The default is uint8."},
          {"columns", Shape::Expression,
           "A raw array is a matrix with this many columns, so a wrong one is shown as a map."}}),
     .on_runs = make});

}  // namespace
}  // namespace warpmark::checks::files_kind
