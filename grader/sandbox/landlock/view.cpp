#include "sandbox/landlock/view.hpp"

#include <algorithm>

namespace warpmark::landlock {
namespace {

std::string plain(const fs::path& path) {
  std::string text = path.lexically_normal();
  if (text.ends_with('/')) text.pop_back();
  return text;
}

/// Removes "//" and "/./". A ".." stays, since the component before it may be a link.
std::string tidied(std::string path) {
  for (const std::string_view idle : {"//", "/./"}) {
    for (size_t at = 0; (at = path.find(idle, at)) != std::string::npos;)
      path.erase(at, idle.size() - 1);
  }
  return path;
}

std::string_view name_in(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

bool starts_with_folder(const std::string& path, const std::string& folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

View::View(const std::vector<Place>& places, const fs::path& scratch) {
  const std::string own = fs::canonical(scratch);
  fs::create_directories(own + "/root/hidden");
  places_ = {{own + "/root", ""}, {own + "/tmp", "/tmp", Access::Write}, {"/proc", "/proc"}};
  for (const std::string name : {"null", "zero", "full", "random", "urandom"})
    places_.push_back({"/dev/" + name, "/dev/" + name, Access::Device});
  for (const Place& place : places) {
    const std::string inside = plain(place.inside);
    // Host paths are made canonical, since the kernel returns paths with links resolved.
    const bool stays = plain(place.host) == inside && place.access != Access::Hidden;
    places_.push_back({stays ? inside : fs::canonical(place.host).string(), inside, place.access});
  }
  for (const Place& place : places_) {
    const std::string parent = to_host(fs::path(place.inside).parent_path());
    if (starts_with_folder(parent, own)) fs::create_directories(parent);
  }
  const fs::path devices = own + "/root/dev";
  fs::create_symlink("/proc/self/fd", devices / "fd");
  int number = 0;
  for (const char* stream : {"stdin", "stdout", "stderr"})
    fs::create_symlink("/proc/self/fd/" + std::to_string(number++), devices / stream);
}

std::string View::to_host(const std::string& path) const {
  if (!path.starts_with('/')) return path;
  std::string tidy = tidied(path);
  // NVIDIA's driver writes its threads' names there, and gives up if that fails.
  if (tidy.starts_with("/proc/self/task/") && tidy.ends_with("/comm")) return "/dev/null";
  const Place* found = &places_.front();
  for (const Place& place : places_) {
    if (place.inside.size() >= found->inside.size() && starts_with_folder(tidy, place.inside))
      found = &place;
  }
  // Host paths pass unchanged, since a script sees its host path as $0.
  if (std::ranges::any_of(places_, [&](const Place& place) {
        return place.access != Access::Hidden && place.host.size() > found->inside.size() &&
               starts_with_folder(tidy, place.host) && found->host != found->inside;
      }))
    return tidy;
  const std::string rest = tidy.substr(found->inside.size());
  if (found->access == Access::Hidden) return places_.front().host + "/hidden" + rest;
  const std::string host = found->host + rest;
  const Place* cover = rest.empty() ? nullptr : covering_file(*found, host);
  return cover ? cover->host : host;
}

/// A file mounted over another, such as nvcc's wrapper, may also be reached through links.
const Place* View::covering_file(const Place& place, const std::string& host) const {
  for (const Place& cover : places_) {
    if (cover.host == cover.inside || name_in(cover.inside) != name_in(host)) continue;
    std::error_code missing;
    const std::string real = fs::canonical(host, missing);
    const std::string base = fs::canonical(place.host, missing);
    if (starts_with_folder(real, base) && place.inside + real.substr(base.size()) == cover.inside &&
        cover.access == Access::Read)
      return &cover;
  }
  return nullptr;
}

std::string View::to_inside(const std::string& path) const {
  const Place* found = nullptr;
  for (const Place& place : places_) {
    if (!starts_with_folder(path, place.host)) continue;
    if (place.host == place.inside) return path;
    if (!found || place.host.size() >= found->host.size()) found = &place;
  }
  if (!found) return path;
  const std::string inside = found->inside + path.substr(found->host.size());
  return inside.empty() ? "/" : inside;
}

bool View::is_writable(const std::string& path) const {
  return std::ranges::any_of(places_, [&](const Place& place) {
    return place.access == Access::Write && starts_with_folder(path, place.host);
  });
}

}  // namespace warpmark::landlock
