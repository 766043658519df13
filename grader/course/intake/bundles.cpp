#include "course/intake/bundles.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/intake/hand_in_fields.hpp"
#include "course/intake/unpacking.hpp"

namespace warpmark::intake {
namespace {

bool may_be_canvas_file(const submission::Entry& entry, const Layout& layout) {
  return layout.platform == Platform::Canvas && entry.kind != submission::Entry::Folder &&
         layout.holds(entry) && layout.inner_path(entry).size() == 1;
}

submission::Names canvas_files_of(const std::vector<submission::Entry>& entries,
                                  const Layout& layout) {
  submission::Names files;
  for (const submission::Entry& entry : entries) {
    if (may_be_canvas_file(entry, layout)) files.push_back(entry.path.back());
  }
  return files;
}

}  // namespace

bool Bundle::stays_in_place() const {
  return homes.size() == 1 && !needs_unpacking && files.size() <= UnpackingLimits().files;
}

Bundles::Bundles(const std::vector<submission::Entry>& entries, Layout layout,
                 std::set<std::string> known_ids)
    : layout_(std::move(layout)),
      canvas_names_(canvas_files_of(entries, layout_), std::move(known_ids)) {
  for (const submission::Entry& entry : entries) places.push_back(place_of(entry));
}

Bundles::Place Bundles::place_of(const submission::Entry& entry) {
  const submission::Names path =
      layout_.holds(entry) ? layout_.inner_path(entry) : submission::Names{};
  if (path.empty() || submission::is_metadata(path[0])) return {};
  // A late submission may have been added to the platform's download by hand.
  for (const Platform platform : {layout_.platform, Platform::Folders}) {
    const auto claim = platform == Platform::Canvas && may_be_canvas_file(entry, layout_)
                           ? canvas_names_.claim_of(path[0])
                           : claim_of(platform, path, entry.kind == submission::Entry::Folder);
    if (!claim) continue;
    Bundle& bundle = bundle_of(*claim, platform);
    add(bundle, *claim, entry);
    return {&bundle, claim->path};
  }
  return {};
}

Bundle& Bundles::bundle_of(const Claim& claim, Platform platform) {
  const auto [known, is_new] = by_owner_.try_emplace({claim.id, claim.name}, all.size());
  if (!is_new) return all[known->second];
  HandIn hand_in{claim.id.empty() ? claim.name : claim.id, submission::shown(claim.name)};
  if (platform != Platform::Ilias || !claim.id.empty())
    hand_in.members.push_back({submission::shown(claim.id), hand_in.name});
  if (platform == Platform::Moodle || platform == Platform::Canvas)
    hand_in.fields[name_of(platform)] = claim.id;
  return all.emplace_back(Bundle{hand_in, platform,
                                 platform == Platform::Canvas || platform == Platform::Ilias,
                                 places.size()});
}

void Bundles::add(Bundle& bundle, const Claim& claim, const submission::Entry& entry) const {
  HandIn& hand_in = bundle.hand_in;
  bundle.last = places.size();
  bundle.bytes += std::min(entry.size, UnpackingLimits().bytes);
  hand_in.flagged_late |= claim.late;
  if (!claim.folder.empty() && (!claim.is_typed || !hand_in.fields.contains(kMoodleFolder)))
    hand_in.fields[kMoodleFolder] = claim.folder;
  if (claim.member && std::ranges::count(hand_in.members, claim.member->id, &Person::id) == 0)
    hand_in.members.push_back({claim.member->id, submission::shown(claim.member->name)});
  if (entry.kind == submission::Entry::Folder && claim.path.empty() && !entry.on_disk.empty())
    bundle.homes.push_back(entry.on_disk);
  bundle.has_history |=
      !claim.path.empty() && (claim.path[0] == ".git" || claim.path[0] == "packed-refs" ||
                              claim.path == submission::Names{"refs", "heads"});
  if (entry.kind == submission::Entry::Folder ||
      std::ranges::any_of(claim.path, submission::is_metadata))
    return;
  (claim.is_typed ? bundle.has_typed_text : bundle.has_uploads) = true;
  bundle.needs_unpacking |= entry.kind != submission::Entry::File || bundle.homes.empty() ||
                            layout_.platform == Platform::Ilias ||
                            !submission::archive_stem(entry.path.back()).empty() ||
                            entry.path.size() == layout_.wrapper.size() + 1;
  if (!bundle.needs_unpacking)
    bundle.files.push_back(entry.on_disk.lexically_relative(bundle.homes[0]));
}

void Bundles::settle_ids(std::vector<std::string>& remarks) {
  std::map<std::string, std::vector<HandIn*>> by_id;
  for (Bundle& bundle : all)
    by_id[submission::safe_id(bundle.hand_in.id)].push_back(&bundle.hand_in);
  for (const auto& [id, namesakes] : by_id) {
    std::vector<HandIn*> sorted = namesakes;
    // The submission that already has this exact id keeps it, whatever the download's order.
    std::ranges::stable_sort(sorted, {}, [&wanted = id](const HandIn* hand_in) {
      return std::tuple(hand_in->id != wanted, hand_in->id, hand_in->name);
    });
    int count = 1;
    for (HandIn* hand_in : sorted) {
      hand_in->id = id;
      while (hand_in != sorted[0] && by_id.contains(hand_in->id))
        hand_in->id = fmt::format("{}~{}", id, ++count);
      if (hand_in != sorted[0])
        remarks.push_back(fmt::format("Several submissions have the id {}; that of {} is now {}.",
                                      id, hand_in->name, hand_in->id));
    }
  }
}

}  // namespace warpmark::intake
