#include "grading/publish.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "grading/course.hpp"
#include "grading/sheets.hpp"
#include "intake/names.hpp"
#include "platforms/exports.hpp"
#include "report/class_pages.hpp"
#include "report/json.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"
#include "support/replace_file.hpp"
#include "support/text.hpp"

namespace warpmark::grading {
namespace {

using gradebook::Credits;
using gradebook::Entry;
using gradebook::Mark;
using Names = std::vector<std::string>;

Names lines_of(const std::string& text) { return text.empty() ? Names() : split(text, '\n'); }

std::string json_file(const std::string& id) { return fmt::format("results/{}.json", id); }
std::string page_file(const std::string& id) { return fmt::format("feedback/{}.html", id); }

std::string breakdown_of(const result::ClassResult& marks, const result::Student& student) {
  Names lines;
  for (size_t i = 0; i < marks.parts.size(); ++i) {
    const result::PartMark& part = student.parts.at(i);
    lines.push_back(
        fmt::format("part {}\t{}", marks.parts[i].id,
                    part.score ? Credits::of(*part.score).text() : name_of(part.status)));
  }
  lines.push_back("penalty\t" + Credits::of(student.penalty).text());
  return join(lines, "\n");
}

std::string causes_of(const Mark& before, const Mark& after) {
  const Names earlier = lines_of(before.breakdown);
  Names causes;
  for (const std::string& line : lines_of(after.breakdown)) {
    const size_t value = line.rfind('\t') + 1;
    const auto was = std::ranges::find_if(earlier, [&](const std::string& other) {
      return other.starts_with(line.substr(0, value));
    });
    if (was != earlier.end() && *was == line) continue;
    causes.push_back(fmt::format("{}: {} -> {}", line.substr(0, value - 1),
                                 was == earlier.end() ? "none" : was->substr(value),
                                 line.substr(value)));
  }
  return join(causes, "; ");
}

std::string score_or_status(const Mark& mark) {
  return mark.score ? mark.score->text() : mark.status;
}

class Publisher {
 public:
  Publisher(gradebook::Gradebook& book, bool everything)
      : book_(book), course_(book), everything_(everything), earlier_(book.marks()) {
    Hash all;
    for (const Entry& entry : course_.run().entries)
      all.add(inputs_[entry.id] = course_.inputs_of(entry));
    for (const result::Person& person : course_.run().heading.missing)
      all.add(person.id).add(person.name);
    class_inputs_ = all.add(book.setting("roster")).finish();
    told_.missing = course_.run().heading.missing;
    told_.files = lines_of(book.setting("exports"));
    told_.remarks = lines_of(book.setting("export_remarks"));
  }

  Publication publish() {
    const auto has_files = [&](const Entry& entry) { return is_current(entry); };
    if (book_.setting("exports_stamp") == stamp(class_inputs_, told_.files) &&
        std::ranges::all_of(course_.run().entries, has_files)) {
      marks_ = earlier_;
    } else {
      write();
    }
    for (const auto& [id, mark] : marks_) {
      if (mark.score) ++told_.decided;
      if (mark.status == name_of(result::Status::Review)) ++told_.for_review;
      if (mark.status == name_of(result::Status::NotRun)) ++told_.not_run;
    }
    std::ranges::copy(course_.remarks(), std::back_inserter(told_.remarks));
    return told_;
  }

 private:
  /// It changes with what the files were made from, and when anything else writes to one of them.
  std::string stamp(const std::string& inputs, const Names& files) const {
    Hash hash;
    for (const std::string& file : files) {
      struct stat facts {};
      stat((book_.folder() / file).c_str(), &facts);
      hash.add(fmt::format("{} {} {}", facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec));
    }
    return hash.add(inputs).finish();
  }

  std::string stamp_of(const Entry& entry) const {
    return stamp(inputs_.at(entry.id), {json_file(entry.id), page_file(entry.id)});
  }

  bool is_current(const Entry& entry) const {
    return !everything_ && earlier_.contains(entry.id) &&
           earlier_.at(entry.id).stamp == stamp_of(entry);
  }

  void write() {
    const Names earlier_files = std::exchange(told_.files, {});
    told_.remarks.clear();
    result::ClassResult marks = course_.run().heading;
    marks.result_of = [this](const result::Student& student) {
      stop_if_interrupted();
      return course_.standing_of(course_.entry_of(student.id)).result;
    };
    for (const Entry& entry : course_.run().entries) write_student(entry, marks);
    for (const auto& [caution, subjects] : cautions_)
      told_.remarks.push_back(fmt::format("{}: {}.", caution, join(subjects, ", ")));
    write_class(marks);
    write_similarity(marks);
    if (!told_.moves.empty()) replace_file(book_.folder() / "changes.csv", to_csv(told_.moves));
    for (const std::string& file : earlier_files) {
      if (std::ranges::count(told_.files, file) == 0) fs::remove(book_.folder() / file);
    }
    const Names gone = remove_absent();
    book_.transaction([&] {
      book_.set_marks(marks_);
      book_.set("exports", join(told_.files, "\n"));
      book_.set("export_remarks", join(told_.remarks, "\n"));
      book_.set("exports_stamp", stamp(class_inputs_, told_.files));
    });
    if (gone.empty()) return;
    told_.remarks.push_back(fmt::format(
        "No longer in the download, and so out of the exports; the gradebook keeps their results "
        "and overrides: {}.",
        intake::some_of(gone)));
  }

  void write_student(const Entry& entry, result::ClassResult& marks) {
    stop_if_interrupted();
    const Standing standing = course_.standing_of(entry);
    const result::Student& student = marks.students.emplace_back(standing.student);
    for (const auto& [caution, subject] : standing.cautions) cautions_[caution].push_back(subject);
    if (!is_current(entry)) {
      replace_file(book_.folder() / json_file(entry.id),
                   report::to_json(marks, student, standing.result));
      replace_file(book_.folder() / page_file(entry.id),
                   report::feedback_page(marks, student, standing.result));
    }
    const Mark& mark = marks_[entry.id] = {
        stamp_of(entry), name_of(student.status),
        student.score ? std::optional(Credits::of(*student.score)) : std::nullopt,
        breakdown_of(marks, student)};
    if (!earlier_.contains(entry.id)) return;
    const Mark& before = earlier_.at(entry.id);
    const Move move{entry.id, entry.name, score_or_status(before), score_or_status(mark),
                    causes_of(before, mark)};
    if (move.before != move.after || !move.causes.empty()) told_.moves.push_back(move);
  }

  void write_class(const result::ClassResult& marks) {
    const auto add = [&](const std::string& file, const std::string& content) {
      replace_file(book_.folder() / told_.files.emplace_back(file), content);
    };
    add("grades.csv", to_csv(marks));
    add("class.html", report::class_page(marks));
    add("junit.xml", report::to_junit(marks));
    const RestoredFile roster(book_.roster());
    const platforms::Written written = platforms::write_for_platform(
        marks, roster.path(),
        [&](const result::Student& student) {
          return read_file(book_.folder() / page_file(student.id));
        },
        book_.folder());
    for (const fs::path& file : written.files) told_.files.push_back(file.filename());
    std::ranges::copy(written.remarks, std::back_inserter(told_.remarks));
  }

  /// It follows from the submissions alone, so new marks leave it as it is.
  void write_similarity(const result::ClassResult& marks) {
    Hash hash;
    bool has_folders = true;
    for (const Entry& entry : course_.run().entries) {
      hash.add(entry.id).add(entry.name).add(entry.hash);
      has_folders = has_folders && fs::is_directory(entry.folder);
    }
    const std::string inputs = hash.finish();
    if (!everything_ && book_.setting("similarity_stamp") == stamp(inputs, {kSimilarityFolder}))
      return;
    if (!has_folders) {
      told_.remarks.push_back(fmt::format(
          "The submissions have been moved, so {}/ is not written anew.", kSimilarityFolder));
      return;
    }
    book_.set("similarity_stamp", "");
    const platforms::Written written = platforms::write_for_similarity(
        marks, book_.setting("starter"), book_.folder() / kSimilarityFolder);
    std::ranges::copy(written.remarks, std::back_inserter(told_.remarks));
    book_.set("similarity_stamp", stamp(inputs, {kSimilarityFolder}));
  }

  /// By the results too, since a run that was killed may have written files and no marks.
  Names remove_absent() {
    Names gone;
    for (const auto& [id, head] : book_.result_heads()) {
      if (marks_.contains(id)) continue;
      fs::remove(book_.folder() / json_file(id));
      fs::remove(book_.folder() / page_file(id));
    }
    for (const auto& [id, mark] : earlier_) {
      if (!marks_.contains(id)) gone.push_back(id);
    }
    return gone;
  }

  gradebook::Gradebook& book_;
  const Course course_;
  const bool everything_;
  const std::map<std::string, Mark> earlier_;
  std::map<std::string, Mark> marks_;
  std::map<std::string, std::string> inputs_;
  std::string class_inputs_;
  std::map<std::string, Names> cautions_;
  Publication told_;
};

}  // namespace

Publication publish(gradebook::Gradebook& book, bool everything) {
  return Publisher(book, everything).publish();
}

RestoredFile::RestoredFile(const std::optional<gradebook::KeptFile>& kept) {
  if (kept)
    write_file(path_.emplace(scratch_.emplace().path() / kept->path.filename()), kept->content);
}

}  // namespace warpmark::grading
