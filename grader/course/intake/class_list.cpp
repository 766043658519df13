#include "course/intake/class_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "course/intake/bundles.hpp"
#include "course/intake/gradescope_export.hpp"
#include "course/intake/hand_in_fields.hpp"
#include "course/intake/origin.hpp"
#include "course/intake/roster.hpp"
#include "course/intake/unpacking.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

constexpr const char* kChanged = "it changed while it was read";
/// This limits the memory of submissions that are being unpacked at the same time.
constexpr uint64_t kMostHeldBytes = 64 << 20;

class ClassReader {
 public:
  ClassReader(fs::path download, fs::path workspace, const std::optional<fs::path>& roster)
      : download_(std::move(download)),
        workspace_(std::move(workspace)),
        roster_name_(roster.value_or("").filename()) {}

  ClassList read(std::set<std::string> known_ids) {
    list_entries();
    enter_lone_download();
    const auto layout = recognise(entries_);
    if (!layout) {
      throw UsageError(fmt::format(
          "{}: looks like one submission. Mark it with `warpmark check`, or name the folder above.",
          download_.string()));
    }
    list_.platform = layout->platform;
    Bundles bundles(entries_, *layout, std::move(known_ids));
    if (bundles.all.empty()) {
      throw UsageError(fmt::format(
          "{}: holds no submissions. Name a platform's download, or a folder with one folder or "
          "archive a student.",
          download_.string()));
    }
    if (layout->platform == Platform::Gradescope) name_submitters(bundles, *layout);
    bundles.settle_ids(list_.remarks);
    unpack(bundles);
    for (Bundle& bundle : bundles.all) list_.hand_ins.push_back(finish(bundle, *layout));
    std::ranges::sort(list_.hand_ins, {}, &HandIn::id);
    report_strays(bundles);
    return std::move(list_);
  }

 private:
  void visit(const std::function<void(const submission::Entry&)>& visitor) const {
    submission::visit_entries(download_, [&](const submission::Entry& entry) {
      visitor(entry);
      return true;
    });
  }

  void list_entries() {
    visit([&](const submission::Entry& entry) { entries_.emplace_back(entry).read = nullptr; });
  }

  /// A folder that holds only a platform's archive stands for that archive, not a class of one.
  void enter_lone_download() {
    const auto is_visible = [](const submission::Entry& entry) {
      return std::ranges::none_of(entry.path, submission::is_metadata);
    };
    const auto lone = std::ranges::find_if(entries_, is_visible);
    if (std::ranges::count_if(entries_, is_visible) != 1 || lone->kind != submission::Entry::File ||
        lone->on_disk.empty())
      return;
    ClassReader inner(lone->on_disk, workspace_, std::nullopt);
    try {
      inner.list_entries();
    } catch (const submission::Damaged&) {
      return;
    }
    if (recognise(inner.entries_).value_or(Layout()).platform != Platform::Folders)
      *this = std::move(inner);
  }

  void name_submitters(Bundles& bundles, const Layout& layout) {
    std::map<std::string, std::string> records;
    visit([&](const submission::Entry& entry) {
      if (entry.kind == submission::Entry::File && layout.holds(entry) &&
          layout.inner_path(entry) == submission::Names{kGradescopeMetadata})
        records = read_gradescope_records(entry);
    });
    for (Bundle& bundle : bundles.all) {
      if (!apply_gradescope_record(records[bundle.hand_in.id], bundle.hand_in))
        list_.remarks.push_back(
            fmt::format("{} does not say whose {} is.", kGradescopeMetadata, bundle.hand_in.name));
    }
  }

  /// One pass suffices, unless the download interleaves the entries of many large submissions.
  void unpack(Bundles& bundles) const {
    const auto is_waiting = [](const Bundle& bundle) {
      return !bundle.stays_in_place() && bundle.hand_in.folder.empty();
    };
    while (std::ranges::any_of(bundles.all, is_waiting)) {
      std::map<const Bundle*, Unpacking> open;
      uint64_t held = 0;
      size_t next = 0;
      visit([&](const submission::Entry& entry) {
        const size_t index = next++;
        if (index >= entries_.size() || entry.path != entries_[index].path)
          throw submission::Damaged(kChanged);
        Bundle* bundle = bundles.places[index].bundle;
        if (!bundle || !is_waiting(*bundle)) return;
        if (index == bundle->first && (open.empty() || held + bundle->bytes <= kMostHeldBytes)) {
          open.try_emplace(bundle, bundle->renames_copies);
          held += bundle->bytes;
        }
        if (!open.contains(bundle)) return;
        open.at(bundle).add(bundles.places[index].path, entry);
        if (index != bundle->last) return;
        bundle->hand_in.folder = workspace_ / bundle->hand_in.id;
        open.extract(bundle).mapped().finish(bundle->hand_in);
        held -= bundle->bytes;
      });
      if (next != entries_.size()) throw submission::Damaged(kChanged);
    }
  }

  static HandIn finish(Bundle& bundle, const Layout& layout) {
    HandIn& hand_in = bundle.hand_in;
    if (bundle.stays_in_place()) {
      const fs::path wrapper = wrapper_of(bundle.files);
      hand_in.folder = wrapper.empty() ? bundle.homes[0] : bundle.homes[0] / wrapper;
      if (!wrapper.empty()) hand_in.notes.push_back(wrapper_note(wrapper));
    }
    if (bundle.has_typed_text && !bundle.has_uploads)
      hand_in.doubts.emplace_back("No file was handed in, only a text or a link.");
    if (bundle.has_history && (!bundle.has_uploads || fs::exists(hand_in.folder / "HEAD")))
      hand_in.doubts.emplace_back("The git repository has no files checked out. Clone it.");
    if (bundle.platform == layout.platform && layout.flags_lateness() && !hand_in.flagged_late)
      hand_in.fields[kPunctual] = "yes";
    keep_origin(bundle.platform, hand_in);
    return std::move(hand_in);
  }

  void report_strays(const Bundles& bundles) {
    std::vector<std::string> strays;
    for (size_t i = 0; i < entries_.size(); ++i) {
      const submission::Names& path = entries_[i].path;
      if (!bundles.places[i].bundle && entries_[i].kind != submission::Entry::Folder &&
          std::ranges::none_of(path, submission::is_metadata) &&
          path.back() != kGradescopeMetadata && path.back() != roster_name_)
        strays.push_back(submission::shown(join(path, "/")));
    }
    if (!strays.empty())
      list_.remarks.push_back(
          fmt::format("Passed over, as no student's: {}.", submission::some_of(strays)));
  }

  fs::path download_;
  fs::path workspace_;
  std::string roster_name_;
  std::vector<submission::Entry> entries_;
  ClassList list_;
};

}  // namespace

const char* name_of(Platform platform) {
  constexpr std::array kNames{"folders", "moodle", "canvas", "ilias", "gradescope"};
  return kNames.at(static_cast<size_t>(platform));
}

ClassList open_class(const fs::path& download, const fs::path& workspace,
                     const std::optional<fs::path>& roster) {
  if (!fs::exists(download)) {
    throw UsageError(fmt::format(
        "{}: no such file or folder. Name a platform's download, or a folder of submissions.",
        download.string()));
  }
  const auto students = roster ? std::optional(read_roster(*roster)) : std::nullopt;
  std::set<std::string> known_ids;
  if (students) {
    for (const Person& student : students->students) known_ids.insert(student.id);
  }
  try {
    ClassList list = ClassReader(download, workspace, roster).read(std::move(known_ids));
    if (students) apply_roster(*students, list);
    return list;
  } catch (const submission::Damaged& damage) {
    throw UsageError(fmt::format("{}: cannot be read ({}). Download it again, or name a folder.",
                                 download.string(), damage.what()));
  }
}

HandIn open_hand_in(const fs::path& source, const fs::path& workspace) {
  HandIn hand_in{.folder = workspace / "submission"};
  Unpacking unpacking(false);
  try {
    submission::visit_entries(source, [&](const submission::Entry& entry) {
      unpacking.add(entry.path, entry);
      return true;
    });
  } catch (const submission::Damaged& damage) {
    hand_in.doubts.push_back(fmt::format("The submission cannot be read: {}.", damage.what()));
  }
  unpacking.finish(hand_in);
  return hand_in;
}

}  // namespace warpmark::intake
