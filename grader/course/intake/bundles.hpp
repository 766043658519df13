#pragma once

#include <deque>
#include <map>

#include "course/intake/canvas_names.hpp"
#include "course/intake/layout.hpp"

namespace warpmark::intake {

/// What a download's names say about one submission.
struct Bundle {
  HandIn hand_in;
  /// That of the download, unless the submission was put there by hand.
  Platform platform = Platform::Folders;
  /// The platform adds suffixes to names, as Canvas and ILIAS do.
  bool renames_copies = false;
  /// Of its entries, by their places in the download.
  size_t first = 0;
  size_t last = 0;
  uint64_t bytes = 0;
  /// The folders on disk that the entries lie in, and the files below the first.
  std::vector<fs::path> homes;
  std::vector<fs::path> files;
  bool needs_unpacking = false;
  bool has_uploads = false;
  bool has_typed_text = false;
  bool has_history = false;

  /// Most folders can be marked where they are.
  bool stays_in_place() const;
};

/// A download's entries, sorted by whose they are.
class Bundles {
 public:
  struct Place {
    /// Null if the entry is no one's.
    Bundle* bundle = nullptr;
    submission::Names path;
  };

  /// `known_ids` are those of the roster.
  Bundles(const std::vector<submission::Entry>& entries, Layout layout,
          std::set<std::string> known_ids);

  /// Makes the ids unique and safe, and says where that changed one.
  void settle_ids(std::vector<std::string>& remarks);

  std::deque<Bundle> all;
  /// By entry.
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
