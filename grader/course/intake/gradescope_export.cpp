#include "course/intake/gradescope_export.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>

#include "course/intake/times.hpp"
#include "support/text.hpp"

namespace warpmark::intake {
namespace {

class RecordSplitter {
 public:
  void add_line(std::string_view line) {
    const size_t indent = line.find_first_not_of(" \r");
    if (indent == std::string_view::npos || line.starts_with("---") || line[indent] == '#') return;
    if (indent == 0) {
      record_ = &records[replace_all(std::string(line.substr(0, line.find(':'))), "\"", "")];
      *record_ = std::string(line) + "\n";
      key_indent_ = 0;
      return;
    }
    if (key_indent_ == 0) key_indent_ = indent;
    if (indent == key_indent_ && line[indent] != '-') {
      const std::string key = submission::folded(line.substr(0, line.find(':', indent + 2)));
      keeping_ = key == "submitters" || key == "createdat";
    }
    if (record_ && keeping_) record_->append(line).append("\n");
  }

  std::map<std::string, std::string> records;

 private:
  std::string* record_ = nullptr;
  size_t key_indent_ = 0;
  bool keeping_ = false;
};

/// The keys are Ruby symbols, which start with a colon.
YAML::Node field(const YAML::Node& node, const std::string& key) {
  return node[":" + key] ? node[":" + key] : node[key];
}

std::string text_of(const YAML::Node& node) {
  if (!node || !node.IsScalar()) return "";
  if (!node.Tag().ends_with("binary")) return submission::shown(trim(node.Scalar()));
  const std::vector<unsigned char> bytes = YAML::DecodeBase64(node.Scalar());
  return submission::shown(std::string(bytes.begin(), bytes.end()));
}

}  // namespace

std::map<std::string, std::string> read_gradescope_records(const submission::Entry& metadata) {
  constexpr size_t kMostLineBytes = 4096;
  RecordSplitter splitter;
  std::string line;
  std::array<char, 1 << 16> block{};
  while (const size_t count = metadata.read(block)) {
    for (const char c : std::string_view(block.data(), count)) {
      if (c == '\n') {
        splitter.add_line(line);
        line.clear();
      } else if (line.size() < kMostLineBytes) {
        line += c;
      }
    }
  }
  splitter.add_line(line);
  return std::move(splitter.records);
}

bool apply_gradescope_record(const std::string& record, HandIn& hand_in) {
  std::vector<Person> members;
  try {
    const YAML::Node whole = YAML::Load(record);
    if (!whole.IsMap()) return false;
    const YAML::Node facts = whole.begin()->second;
    read_time(text_of(field(facts, "created_at")), hand_in);
    for (const YAML::Node& person : field(facts, "submitters")) {
      members.push_back({text_of(field(person, "sid")), text_of(field(person, "name")),
                         text_of(field(person, "email"))});
    }
  } catch (const YAML::Exception&) {
    return false;
  }
  if (members.empty()) return false;
  // Gradescope's number changes with each upload, so overrides need the students' ids instead.
  for (Person& member : members) {
    if (member.id.empty()) member.id = member.email;
  }
  std::ranges::stable_sort(members, {}, &Person::id);
  std::vector<std::string> ids;
  std::vector<std::string> names;
  for (const Person& member : members) {
    if (!member.id.empty()) ids.push_back(member.id);
    if (!member.name.empty()) names.push_back(member.name);
  }
  if (!ids.empty()) hand_in.id = join(ids, "+");
  if (!names.empty()) hand_in.name = join(names, ", ");
  hand_in.members = std::move(members);
  return true;
}

}  // namespace warpmark::intake
