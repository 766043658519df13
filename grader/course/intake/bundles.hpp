#pragma once

#include <deque>
#include <map>

#include "course/intake/canvas_names.hpp"
#include "course/intake/layout.hpp"

namespace warpmark::intake {

/// A bundle collects the entries of a download that belong to one submission.
struct Bundle {
  HandIn hand_in;
  /// The platform is the download's, or Folders for a submission that was added by hand.
  Platform platform = Platform::Folders;
  bool renames_copies = false;
  /// `first` and `last` are indices into the download's entries.
  size_t first = 0;
  size_t last = 0;
  uint64_t bytes = 0;
  /// `homes` are the submission's folders on disk, and `files` are relative to the first of them.
  std::vector<fs::path> homes;
  std::vector<fs::path> files;
  bool needs_unpacking = false;
  bool has_uploads = false;
  bool has_typed_text = false;
  bool has_history = false;

  bool stays_in_place() const;
};

class Bundles {
 public:
  struct Place {
    /// The bundle is null if the entry belongs to nobody.
    Bundle* bundle = nullptr;
    submission::Names path;
  };

  Bundles(const std::vector<submission::Entry>& entries, Layout layout,
          std::set<std::string> known_ids);

  /// Makes the ids unique and safe as file names, and adds a remark for each duplicate.
  void settle_ids(std::vector<std::string>& remarks);

  std::deque<Bundle> all;
  /// There is one place for each entry of the download, in the same order.
  std::vector<Place> places;

 private:
  Place place_of(const submission::Entry& entry);
  Bundle& bundle_of(const Claim& claim, Platform platform);
  void add(Bundle& bundle, const Claim& claim, const submission::Entry& entry) const;

  Layout layout_;
  CanvasNames canvas_names_;
  std::map<std::pair<std::string, std::string>, size_t> by_owner_;
};

}  // namespace warpmark::intake
