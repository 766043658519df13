#include "downloads.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace warpmark::test {
namespace {

template <class People>
std::string listed(const People& people) {
  std::vector<std::string> lines(people.size());
  std::ranges::transform(people, lines.begin(),
                         [](const auto& one) { return one.id + "=" + one.name; });
  return join(lines, "; ");
}

}  // namespace

Download::Download(const Files& files, bool as_zip, const std::string& roster_text) {
  const fs::path download = scratch.path() / (as_zip ? "download.zip" : "download");
  if (as_zip) {
    write_file(download, zipped(files));
  } else {
    for (const auto& [name, content] : files) write_file(download / name, content);
  }
  if (!roster_text.empty()) write_file(roster.emplace(scratch.path() / "roster.csv"), roster_text);
  list = intake::open_class(download, scratch.path() / "unpacked", roster);
}

std::string Download::students() const { return listed(list.hand_ins); }

std::string Download::missing() const { return listed(list.missing); }

const intake::HandIn& Download::operator[](const std::string& id) const {
  const auto found = std::ranges::find(list.hand_ins, id, &intake::HandIn::id);
  if (found == list.hand_ins.end()) throw std::invalid_argument("no " + id + " in " + students());
  return *found;
}

std::string Download::doubts_of(const std::string& id) const {
  return join((*this)[id].doubts, " ");
}

std::string Download::remarks() const { return join(list.remarks, " "); }

}  // namespace warpmark::test
