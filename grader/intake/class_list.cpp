#include "intake/class_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <set>

#include "intake/gradescope_export.hpp"
#include "intake/layout.hpp"
#include "intake/roster.hpp"
#include "intake/unpacking.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

constexpr size_t kMostStraysNamed = 5;

/// No id starts with a dot.
fs::path staging_in(const fs::path& workspace) { return workspace / ".unpacking"; }

/// One submission, while its entries are gathered.
struct Bundle {
  HandIn hand_in;
  Unpacking unpacking;
  /// The folders on disk that the entries lie in.
  std::vector<fs::path> homes;
  std::vector<fs::path> files;
  bool needs_unpacking = false;
  bool has_uploads = false;
  bool has_typed_text = false;
  bool has_history = false;

  /// Most folders can be marked where they are.
  bool stays_in_place() const {
    return homes.size() == 1 && !needs_unpacking && files.size() <= UnpackingLimits().files;
  }
};

class ClassReader {
 public:
  ClassReader(fs::path download, fs::path workspace, const std::optional<fs::path>& roster)
      : download_(std::move(download)), workspace_(std::move(workspace)) {
    // The marks and the roster may lie among the submissions.
    for (const fs::path& own : {workspace_, roster.value_or(workspace_)}) {
      const fs::path inner = fs::weakly_canonical(own).lexically_relative(fs::canonical(download_));
      const bool is_named = own == workspace_ || !inner.has_parent_path();
      if (!inner.empty() && is_named) ignored_.insert(download_ / *inner.begin());
    }
  }

  ClassList read() {
    list_entries();
    const auto layout = recognise(entries_);
    if (!layout) {
      throw UsageError(fmt::format(
          "{}: looks like one submission. Mark it with `warpmark check`, or name the folder above.",
          download_.string()));
    }
    layout_ = *layout;
    list_.platform = layout_.platform;
    for (const Entry& entry : entries_) places_.push_back(place_of(entry));
    if (bundles_.empty()) {
      throw UsageError(fmt::format(
          "{}: holds no submissions. Name a platform's download, or a folder with one folder or "
          "archive a student.",
          download_.string()));
    }
    fs::remove_all(staging_in(workspace_));
    fs::create_directories(workspace_);
    unpack();
    name_bundles();
    for (Bundle& bundle : bundles_) list_.hand_ins.push_back(finish(bundle));
    fs::remove_all(staging_in(workspace_));
    std::ranges::sort(list_.hand_ins, {}, &HandIn::id);
    report_strays();
    return std::move(list_);
  }

 private:
  struct Place {
    Bundle* bundle = nullptr;
    Names path;
  };

  void visit(const std::function<void(const Entry&)>& visitor) const {
    visit_entries(download_, [&](const Entry& entry) {
      if (entry.on_disk.empty() || std::ranges::none_of(ignored_, [&](const fs::path& own) {
            return entry.on_disk == own || entry.on_disk.native().starts_with(own.native() + "/");
          }))
        visitor(entry);
      return true;
    });
  }

  void list_entries() {
    visit([&](const Entry& entry) { entries_.emplace_back(entry).read = nullptr; });
  }

  bool is_gradescope_metadata(const Entry& entry) const {
    return layout_.platform == Platform::Gradescope && layout_.holds(entry) &&
           entry.kind == Entry::File && layout_.inner_path(entry) == Names{kGradescopeMetadata};
  }

  Place place_of(const Entry& entry) {
    const Names path = layout_.holds(entry) ? layout_.inner_path(entry) : Names{};
    const bool is_folder = entry.kind == Entry::Folder;
    std::optional<Claim> claim;
    // A late submission may have been put beside the platform's by hand.
    for (const Platform platform : {layout_.platform, Platform::Folders}) {
      if (path.empty() || is_metadata(path[0]) || !(claim = claim_of(platform, path, is_folder)))
        continue;
      Bundle& bundle = bundle_of(*claim, platform);
      add(bundle, *claim, entry);
      return {&bundle, claim->path};
    }
    if (!is_folder && std::ranges::none_of(entry.path, is_metadata) && !is_gradescope_metadata(entry))
      strays_.push_back(shown(join(entry.path, "/")));
    return {};
  }

  Bundle& bundle_of(const Claim& claim, Platform platform) {
    const auto [known, is_new] = by_owner_.try_emplace({claim.id, claim.name}, bundles_.size());
    if (!is_new) return bundles_[known->second];
    HandIn hand_in{claim.id.empty() ? claim.name : claim.id, shown(claim.name)};
    if (platform != Platform::Ilias || !claim.id.empty())
      hand_in.members.push_back({shown(claim.id), hand_in.name});
    if (platform == Platform::Moodle || platform == Platform::Canvas)
      hand_in.fields[name_of(platform)] = claim.id;
    return bundles_.emplace_back(
        Bundle{hand_in, Unpacking(staging_in(workspace_) / std::to_string(bundles_.size()),
                                  platform == Platform::Canvas || platform == Platform::Ilias)});
  }

  void add(Bundle& bundle, const Claim& claim, const Entry& entry) const {
    HandIn& hand_in = bundle.hand_in;
    hand_in.flagged_late |= claim.late;
    if (claim.member && std::ranges::count(hand_in.members, claim.member->id, &Person::id) == 0)
      hand_in.members.push_back({claim.member->id, shown(claim.member->name)});
    if (entry.kind == Entry::Folder && claim.path.empty() && !entry.on_disk.empty())
      bundle.homes.push_back(entry.on_disk);
    bundle.has_history |= !claim.path.empty() && (claim.path[0] == ".git" || claim.path[0] == "packed-refs" ||
                                                  claim.path == Names{"refs", "heads"});
    if (entry.kind == Entry::Folder || std::ranges::any_of(claim.path, is_metadata)) return;
    (claim.is_typed ? bundle.has_typed_text : bundle.has_uploads) = true;
    bundle.needs_unpacking |= entry.kind != Entry::File || bundle.homes.empty() ||
                              layout_.platform == Platform::Ilias ||
                              !archive_stem(entry.path.back()).empty() ||
                              entry.path.size() == layout_.wrapper.size() + 1;
    if (!bundle.needs_unpacking)
      bundle.files.push_back(entry.on_disk.lexically_relative(bundle.homes[0]));
  }

  void unpack() {
    if (layout_.platform != Platform::Gradescope &&
        std::ranges::all_of(bundles_, &Bundle::stays_in_place))
      return;
    size_t index = 0;
    visit([&](const Entry& entry) {
      if (index >= entries_.size() || entry.path != entries_[index].path)
        throw Damaged("it changed while it was read");
      const Place& place = places_[index++];
      if (is_gradescope_metadata(entry)) records_ = read_gradescope_records(entry);
      if (place.bundle && !place.bundle->stays_in_place())
        place.bundle->unpacking.add(place.path, entry);
    });
  }

  void name_bundles() {
    std::map<std::string, std::vector<HandIn*>> by_id;
    for (Bundle& bundle : bundles_) {
      HandIn& hand_in = bundle.hand_in;
      if (layout_.platform == Platform::Gradescope &&
          !apply_gradescope_record(records_[hand_in.id], hand_in))
        list_.remarks.push_back(
            fmt::format("{} does not say whose {} is.", kGradescopeMetadata, hand_in.name));
      by_id[safe_id(hand_in.id)].push_back(&hand_in);
    }
    for (const auto& [id, namesakes] : by_id) {
      std::vector<HandIn*> sorted = namesakes;
      // Whoever has the id as it is keeps it, in whatever order the download lists them.
      std::ranges::stable_sort(sorted, {}, [&wanted = id](const HandIn* hand_in) {
        return std::tuple(hand_in->id != wanted, hand_in->id, hand_in->name);
      });
      int count = 1;
      for (HandIn* hand_in : sorted) {
        hand_in->id = id;
        while (hand_in != sorted[0] && by_id.contains(hand_in->id))
          hand_in->id = fmt::format("{}~{}", id, ++count);
        if (hand_in != sorted[0])
          list_.remarks.push_back(fmt::format("Several submissions have the id {}; that of {} is now {}.",
                                              id, hand_in->name, hand_in->id));
      }
    }
  }

  HandIn finish(Bundle& bundle) const {
    HandIn& hand_in = bundle.hand_in;
    if (bundle.stays_in_place()) {
      const fs::path wrapper = wrapper_of(bundle.files);
      hand_in.folder = wrapper.empty() ? bundle.homes[0] : bundle.homes[0] / wrapper;
      if (!wrapper.empty()) hand_in.notes.push_back(wrapper_note(wrapper));
    } else {
      hand_in.folder = workspace_ / hand_in.id;
      bundle.unpacking.finish(hand_in);
    }
    if (bundle.has_typed_text && !bundle.has_uploads)
      hand_in.doubts.emplace_back("No file was handed in, only a text or a link.");
    if (bundle.has_history && (!bundle.has_uploads || fs::exists(hand_in.folder / "HEAD")))
      hand_in.doubts.emplace_back("The git repository has no files checked out. Clone it.");
    return std::move(hand_in);
  }

  void report_strays() {
    if (strays_.empty()) return;
    const size_t count = strays_.size();
    strays_.resize(std::min(count, kMostStraysNamed));
    list_.remarks.push_back(fmt::format("Passed over, as no student's: {}{}.", join(strays_, ", "),
                                        count > strays_.size() ? fmt::format(" and {} more", count - strays_.size()) : ""));
  }

  fs::path download_;
  fs::path workspace_;
  std::set<fs::path> ignored_;
  std::vector<Entry> entries_;
  Layout layout_;
  /// By entry.
  std::vector<Place> places_;
  std::deque<Bundle> bundles_;
  std::map<std::pair<std::string, std::string>, size_t> by_owner_;
  std::map<std::string, std::string> records_;
  std::vector<std::string> strays_;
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
  try {
    ClassList list = ClassReader(download, workspace, roster).read();
    if (students) apply_roster(*students, list);
    return list;
  } catch (const Damaged& damage) {
    throw UsageError(fmt::format("{}: cannot be read ({}). Download it again, or name a folder.",
                                 download.string(), damage.what()));
  }
}

HandIn open_hand_in(const fs::path& source, const fs::path& workspace) {
  HandIn hand_in{.folder = workspace / "submission"};
  Unpacking unpacking(staging_in(workspace), false);
  try {
    visit_entries(source, [&](const Entry& entry) {
      unpacking.add(entry.path, entry);
      return true;
    });
  } catch (const Damaged& damage) {
    hand_in.doubts.push_back(fmt::format("The submission cannot be read: {}.", damage.what()));
  }
  unpacking.finish(hand_in);
  return hand_in;
}

}  // namespace warpmark::intake
