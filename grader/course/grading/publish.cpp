#include "course/grading/publish.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "course/grading/course.hpp"
#include "course/grading/sheets.hpp"
#include "course/platforms/exports.hpp"
#include "marking/report/class_pages.hpp"
#include "marking/report/json.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::grading {
namespace {

using gradebook::Entry;
using gradebook::Mark;
using Names = std::vector<std::string>;

constexpr const char* kSimilarityList = "similarity/info.csv";
constexpr const char* kReopened =
    "Overrides that are back for review, as the work or its maximum has changed since";
constexpr const char* kUnapplied =
    "Overrides that are kept but not applied, as this run did not mark their subject";

Names lines_of(const std::string& text) { return text.empty() ? Names() : split(text, '\n'); }

class Publisher {
 public:
  Publisher(gradebook::Gradebook& book, bool everything)
      : book_(book),
        course_(book),
        own_(own_files_of(book)),
        everything_(everything),
        earlier_(book.marks()) {
    Hash all;
    for (const Entry& entry : course_.run().entries)
      all.add(inputs_[entry.id] = course_.inputs_of(entry));
    for (const result::Person& person : course_.run().heading.missing)
      all.add(person.id).add(person.name);
    class_inputs_ = all.add(book.setting("roster")).finish();
    publication_.missing = course_.run().heading.missing;
    publication_.files = lines_of(book.setting("exports"));
    publication_.remarks = lines_of(book.setting("export_remarks"));
  }

  Publication publish() {
    const auto has_files = [&](const Entry& entry) { return is_current(entry); };
    if (book_.setting("exports_stamp") == stamp(class_inputs_, publication_.files) &&
        std::ranges::all_of(course_.run().entries, has_files)) {
      marks_ = earlier_;
    } else {
      write();
    }
    for (const auto& [id, mark] : marks_) {
      if (mark.score) ++publication_.decided;
      if (mark.status == name_of(result::Status::Review)) ++publication_.for_review;
      if (mark.status == name_of(result::Status::NotRun)) ++publication_.not_run;
    }
    std::ranges::copy(own_.notes(), std::back_inserter(publication_.remarks));
    std::ranges::copy(course_.remarks(), std::back_inserter(publication_.remarks));
    return publication_;
  }

 private:
  /// The stamp changes with the inputs, and whenever something else writes to one of the files.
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
    return stamp(inputs_.at(entry.id), {result_file(entry.id), feedback_file(entry.id)});
  }

  bool is_current(const Entry& entry) const {
    return !everything_ && earlier_.contains(entry.id) &&
           earlier_.at(entry.id).stamp == stamp_of(entry);
  }

  void write() {
    publication_.files.clear();
    publication_.remarks.clear();
    result::ClassResult marks = course_.run().heading;
    marks.result_of = [this](const result::Student& student) {
      stop_if_interrupted();
      return course_.standing_of(course_.entry_of(student.id)).result;
    };
    for (const Entry& entry : course_.run().entries) write_student(entry, marks);
    for (const auto& [caution, subjects] : cautions_)
      publication_.remarks.push_back(fmt::format("{}: {}.", caution, join(subjects, ", ")));
    write_class(marks);
    write_similarity(marks);
    if (!publication_.moves.empty()) own_.write(kChangesFile, to_csv(publication_.moves));
    remove_stale();
    book_.transaction([&] {
      book_.set_marks(marks_);
      book_.set("exports", join(publication_.files, "\n"));
      book_.set("export_remarks", join(publication_.remarks, "\n"));
      book_.set("exports_stamp", stamp(class_inputs_, publication_.files));
    });
  }

  void write_student(const Entry& entry, result::ClassResult& marks) {
    stop_if_interrupted();
    const Standing standing = course_.standing_of(entry);
    const result::Student& student = marks.students.emplace_back(standing.student);
    for (const gradebook::Override& decision : standing.reopened)
      cautions_[kReopened].push_back(entry.id + " " + decision.target.name());
    for (const gradebook::Override& decision : standing.unapplied)
      cautions_[kUnapplied].push_back(entry.id + " " + decision.target.name());
    if (!is_current(entry)) {
      own_.write(result_file(entry.id), report::to_json(marks, student, standing.result));
      own_.write(feedback_file(entry.id), report::feedback_page(marks, student, standing.result));
    }
    Mark& mark = marks_[entry.id] = mark_of(marks, student);
    mark.stamp = stamp_of(entry);
    if (!earlier_.contains(entry.id)) return;
    if (auto move = move_between(entry, earlier_.at(entry.id), mark))
      publication_.moves.push_back(std::move(*move));
  }

  void write_class(const result::ClassResult& marks) {
    const auto add = [&](const std::string& file, const std::string& content) {
      own_.write(publication_.files.emplace_back(file), content);
    };
    add("grades.csv", to_csv(marks));
    add("class.html", report::class_page(marks));
    if (const std::string page = report::leaderboard_page(marks); !page.empty())
      add("leaderboard.html", page);
    add("junit.xml", report::to_junit(marks));
    const RestoredFile roster(book_.roster());
    const ScratchDirectory drafts;
    const platforms::Written written = platforms::write_for_platform(
        marks, roster.path(),
        [&](const result::Student& student) {
          return read_file(book_.folder() / feedback_file(student.id));
        },
        drafts.path());
    for (const fs::path& file : written.files)
      own_.copy_in(publication_.files.emplace_back(file.filename()), file);
    std::ranges::copy(written.remarks, std::back_inserter(publication_.remarks));
  }

  /// This export depends only on the submissions, so new marks do not rewrite it.
  void write_similarity(const result::ClassResult& marks) {
    Hash hash;
    bool has_folders = true;
    for (const Entry& entry : course_.run().entries) {
      hash.add(entry.id).add(entry.name).add(entry.hash);
      has_folders = has_folders && fs::is_directory(entry.folder);
    }
    const std::string inputs = hash.finish();
    if (!everything_ && book_.setting("similarity_stamp") == stamp(inputs, {kSimilarityList}))
      return;
    if (!has_folders) {
      publication_.remarks.push_back(fmt::format(
          "The submissions have been moved, so {}/ is not written anew.", kSimilarityFolder));
      return;
    }
    book_.set("similarity_stamp", "");
    const ScratchDirectory drafts;
    const fs::path folder = drafts.path() / kSimilarityFolder;
    platforms::write_for_similarity(marks, book_.setting("starter"), folder);
    for (const fs::path& name : own_.names()) {
      if (*name.begin() == kSimilarityFolder && !fs::exists(drafts.path() / name))
        own_.remove(name);
    }
    for (const fs::path& name : regular_files(drafts.path())) {
      stop_if_interrupted();
      own_.copy_in(name, drafts.path() / name);
    }
    book_.set("similarity_stamp", stamp(inputs, {kSimilarityList}));
  }

  /// An outdated export could be uploaded by mistake.
  void remove_stale() {
    std::set<fs::path> current(publication_.files.begin(), publication_.files.end());
    current.insert(kChangesFile);
    for (const Entry& entry : course_.run().entries)
      current.insert({result_file(entry.id), feedback_file(entry.id)});
    for (const fs::path& name : own_.names()) {
      const bool is_export = *name.begin() != kSimilarityFolder && *name.begin() != kUnpackedFolder;
      if (is_export && !current.contains(name)) own_.remove(name);
    }
  }

  gradebook::Gradebook& book_;
  const Course course_;
  OwnFiles own_;
  const bool everything_;
  const std::map<std::string, Mark> earlier_;
  std::map<std::string, Mark> marks_;
  std::map<std::string, std::string> inputs_;
  std::string class_inputs_;
  std::map<std::string, Names> cautions_;
  Publication publication_;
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
