#include "course/grading/class_intake.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/grading/hashes.hpp"
#include "course/grading/membership.hpp"
#include "course/grading/other_assignment.hpp"
#include "course/grading/variants.hpp"
#include "course/grading/versions.hpp"
#include "course/intake/remarks.hpp"
#include "course/intake/roster.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::grading {

using gradebook::Entry;
using intake::Platform;

ClassIntake::Staging::Staging(const fs::path& out) : path(out / ".incoming") {
  fs::remove_all(path);
  std::error_code error;
  fs::create_directory(path, error);
  if (error) {
    throw CannotRun(
        fmt::format("{}: cannot be made ({}). Check the disk's room and the permissions.",
                    path.string(), error.message()));
  }
  close_to_others(path);
}

ClassIntake::Staging::~Staging() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

ClassIntake::ClassIntake(gradebook::Gradebook& book, const spec::Assignment& assignment,
                         const Request& request, const std::string& secret)
    : book_(book),
      assignment_(assignment),
      request_(request),
      secret_(secret),
      kept_roster_(request.roster ? std::nullopt : book.roster()),
      roster_(request.roster ? request.roster : kept_roster_.path()),
      staging_(request.out) {
  intake::ClassList list = intake::open_class(request.download, staging_.path, roster_);
  settle_platform(list);
  std::vector<Entry> download = read_download(list);

  gradebook::Run last = book.run();
  for (Entry& entry : last.removed) {
    removed_.insert(entry.id);
    last.entries.push_back(std::move(entry));
  }
  if (!request.force) expect_own(download, last.entries);
  downloads_ = split_words(book.setting("downloads"));
  // A gradebook of schema 1 lists no downloads; its class is its last download.
  if (downloads_.empty() && !last.entries.empty()) downloads_ = {hash_of_download(last.entries)};

  const bool has_earlier = !last.entries.empty();
  std::set<std::string> given;
  for (const Entry& entry : download) given.insert(entry.id);
  const auto policy = book.policy();
  Joined joined = join_download(
      std::move(download), std::move(last.entries), downloads_,
      policy ? gradebook::Policy::parse(policy->content, policy->path) : gradebook::Policy(),
      request.force);
  std::vector<std::string> absent;
  for (Entry& entry : joined.carried) {
    if (is_intact(entry)) draw_variant(entry);
    if (!given.contains(entry.id) && !removed_.contains(entry.id)) absent.push_back(entry.id);
  }
  for (Entry& entry : joined.taken) {
    if (!is_within(entry.folder, staging_.path)) continue;
    staged_.push_back(entry.id);
    entry.folder = request.out / kUnpackedFolder / entry.id;
  }
  entries_ = std::move(joined.taken);
  std::ranges::move(joined.carried, std::back_inserter(entries_));
  std::ranges::sort(entries_, {}, &Entry::id);
  if (roster_ && has_earlier) enrol_again(list);
  for (Entry& entry : entries_)
    compare_with_worksheet(entry, joined.is_new && given.contains(entry.id));
  missing_ = std::move(list.missing);
  remarks_ = std::move(list.remarks);
  std::ranges::copy(joined.remarks, std::back_inserter(remarks_));
  intake::remark_on(
      remarks_,
      "Not in this download, and still in the class (`warpmark remove` takes a student out)",
      absent);
  std::vector<std::string> passed_over;
  std::ranges::set_intersection(given, removed_, std::back_inserter(passed_over));
  intake::remark_on(
      remarks_,
      "Removed from the class, and so left out (`warpmark remove --undo` puts a student back)",
      passed_over);
}

std::vector<Entry> ClassIntake::read_download(intake::ClassList& list) {
  std::vector<Entry> download;
  for (intake::HandIn& hand_in : list.hand_ins) {
    stop_if_interrupted();
    const std::string hash = submission_hash(hand_in.folder);
    draw_variant(download.emplace_back(Entry{std::move(hand_in), hash}));
  }
  return download;
}

void ClassIntake::expect_own(const std::vector<Entry>& download,
                             const std::vector<Entry>& earlier) const {
  const auto assignment_of = [&](const Entry& entry) {
    const std::string student = secret_.empty() ? "" : entry.fields.at(Entry::kVariantOf);
    return spec::load_assignment(request_.options.assignment_argument,
                                 spec::Student{student, secret_});
  };
  if (const Entry* clash = entry_of_someone_else(download, earlier)) {
    throw UsageError(fmt::format(
        "{}: looks like the download of another assignment, since its numbers are other people's "
        "than in the class: {} is now {}. Nothing was changed. Name the right download, or give "
        "--force.",
        request_.download.string(), clash->id, clash->name));
  }
  if (!is_for_another_assignment(download, earlier, assignment_of)) return;
  throw UsageError(fmt::format(
      "{}: looks like the download of another assignment, since most of its submissions have "
      "neither the answers nor the files that '{}' asks for. Nothing was changed. Name the right "
      "download, or give --force.",
      request_.download.string(), assignment_.name));
}

/// Plain folders may join a platform's class, but two platforms' ids would clash.
void ClassIntake::settle_platform(intake::ClassList& list) {
  const std::string held = book_.setting("platform");
  platform_ = name_of(list.platform);
  for (const Platform other :
       {Platform::Moodle, Platform::Canvas, Platform::Ilias, Platform::Gradescope}) {
    if (held != name_of(other) || list.platform == other) continue;
    if (list.platform != Platform::Folders) {
      throw UsageError(fmt::format(
          "{}: is a download from {}, and the class in {} is from {}. Choose another --out.",
          request_.download.string(), platform_, request_.out.string(), held));
    }
    list.platform = other;
    platform_ = held;
  }
}

void ClassIntake::draw_variant(Entry& entry) const {
  entry.fields.erase(Entry::kVariantOf);
  entry.fields.erase(Entry::kVariant);
  if (secret_.empty()) return;
  const ChosenVariant variant = variant_of(entry, request_.options.assignment_argument, secret_);
  entry.fields[Entry::kVariantOf] = variant.student;
  entry.fields[Entry::kVariant] = variant.tag;
}

void ClassIntake::enrol_again(intake::ClassList& list) {
  intake::ClassList whole{list.platform, {entries_.begin(), entries_.end()}};
  intake::apply_roster(intake::read_roster(*roster_), whole);
  for (size_t i = 0; i < entries_.size(); ++i)
    entries_[i] = {std::move(whole.hand_ins.at(i)), entries_[i].hash};
  list.missing = std::move(whole.missing);
  for (const std::string& text : whole.remarks) {
    if (std::ranges::count(list.remarks, text) == 0) list.remarks.push_back(text);
  }
}

void ClassIntake::fill(gradebook::Run& run) const {
  for (const Entry& entry : entries_)
    (removed_.contains(entry.id) ? run.removed : run.entries).push_back(entry);
  for (const intake::Person& person : missing_)
    run.heading.missing.push_back({person.id, person.name});
}

std::vector<std::string> ClassIntake::commit() {
  book_.set("download_stamp", "");
  book_.set("downloads", join(downloads_, " "));
  OwnFiles own = own_files_of(book_);
  for (const std::string& id : staged_) {
    stop_if_interrupted();
    own.move_in(fs::path(kUnpackedFolder) / id, staging_.path / id);
  }
  return own.notes();
}

}  // namespace warpmark::grading
