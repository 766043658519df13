#include "service/term/course/course_file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cmath>

#include "course/intake/hand_in_fields.hpp"
#include "course/intake/handles.hpp"
#include "marking/spec/loading.hpp"
#include "service/http/client.hpp"
#include "submission/names.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpmark::term {
namespace {

using spec::Node;

const std::vector<std::string> kPolicyKeys{"due",        "grace",     "late",
                                           "extensions", "submitted", "round_to"};

size_t choice_at(const Node& parent, const char* key, const std::vector<std::string>& words) {
  const auto found = std::ranges::find(words, lower(parent.text_or(key, words.front())));
  if (found == words.end()) parent[key].fail(fmt::format("write one of: {}.", join(words, ", ")));
  return found - words.begin();
}

/// The name stands in addresses, in file names and beside the fixed columns of grades.csv.
void expect_usable_name(const std::string& name, const Node& place, const Course& course) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) ||
           contains("-_.", {&c, 1});
  };
  if (name.empty() || name.size() > 64 || !std::ranges::all_of(name, is_plain) ||
      contains("-_.", name.substr(0, 1)) || is_one_of(name, "id|name|total"))
    place.fail(
        fmt::format("'{}' cannot name an assignment. Give a `name` of letters, digits and dashes, "
                    "such as sheet1.",
                    name));
  if (course.assignment(name))
    place.fail(fmt::format("two assignments are called '{}'. Give one a `name` of its own.", name));
}

/// Replaces each login, address or name by its id, since "00123" and "123" may be two students.
Node keyed_by_ids(const Node& times, const Course& course) {
  std::map<std::string, intake::Handles> handles;
  const auto id_of = [&](const Node& entry) {
    if (course.person(entry.key())) return entry.key();
    std::vector<std::string> ids;
    const intake::Mention mention(entry.key());
    for (const auto& [id, person] : course.people) {
      const intake::HandIn named{.id = id,
                                 .name = person.name,
                                 .fields = {{intake::kHandles, join(person.handles, "\n")}}};
      if (handles.try_emplace(id, named).first->second.fit(mention)) ids.push_back(id);
    }
    if (ids.size() == 1) return ids.front();
    entry.fail(
        fmt::format("'{}' {}. Use an id from the roster.", printable(entry.key()),
                    ids.empty() ? "is nobody in this course" : "fits " + submission::some_of(ids)));
  };
  std::vector<Node> entries;
  for (const Node& entry : times.entries()) {
    const std::string id = id_of(entry);
    if (std::ranges::count(entries, id, &Node::key) > 0)
      entry.fail(fmt::format("'{}' is listed twice. Remove one.", id));
    entries.push_back(entry.with_key(id));
  }
  return times.with_children(entries);
}

void read_times(const Node& node, const Course& course, Assignment& assignment) {
  std::vector<Node> keys{Node::scalar("format", "1")};
  std::ranges::copy_if(node.entries(), std::back_inserter(keys), [](const Node& entry) {
    return std::ranges::count(kPolicyKeys, entry.key()) > 0;
  });
  for (Node& entry : keys) {
    if (entry.is_map() && is_one_of(entry.key(), "extensions|submitted"))
      entry = keyed_by_ids(entry, course);
  }
  const Node* zone =
      node.find("time_zone") ? node.find("time_zone") : course.root.find("time_zone");
  if (zone && node.find("due")) keys.push_back(*zone);
  const Node policy = node.with_children(keys);
  assignment.policy = std::make_shared<gradebook::Policy>(gradebook::Policy::of(policy));
  assignment.policy_text = policy.to_yaml();
  const Node* opens = node.find("opens");
  if (!opens) return;
  if (!zone &&
      !gradebook::WrittenTime::parse(opens->text()).value_or(gradebook::WrittenTime()).offset)
    opens->fail("this time has no zone. Give the course a `time_zone` such as Europe/Berlin.");
  assignment.opens = gradebook::instant_at(*opens, zone ? gradebook::zone_at(*zone) : course.zone);
  if (assignment.policy->due && assignment.opens > assignment.policy->due)
    opens->fail("the assignment opens after it is due. Check both dates.");
}

std::shared_ptr<const LoadedSpec> spec_for(const pipeline::Options& options, const Node& place,
                                           const Course* earlier) {
  for (size_t i = 0; earlier && i < earlier->assignments.size(); ++i) {
    const Assignment& known = earlier->assignments[i];
    if (known.options.assignment_argument == options.assignment_argument &&
        known.options.parts == options.parts && known.options.quick == options.quick &&
        known.spec->stamp == stamp_of(known.spec->files))
      return known.spec;
  }
  try {
    return load_spec(options);
  } catch (const UsageError& error) {
    place.fail(error.what());
  }
}

Assignment assignment_at(const Node& node, const fs::path& folder, const Course& course,
                         const Course* earlier) {
  std::vector<std::string> keys{"spec",      "name",          "title",  "parts", "opens",
                                "time_zone", "counts",        "weight", "teams", "device",
                                "scaling",   "always_counts", "quick"};
  keys.insert(keys.end(), kPolicyKeys.begin(), kPolicyKeys.end());
  node.only(keys);
  Assignment assignment{.place = node};
  pipeline::Options& options = assignment.options;
  const std::string named = node["spec"].text();
  const fs::path own = fs::absolute(folder / named).lexically_normal();
  const fs::path bundled = data_directory() / "specs" / named;
  const bool is_own = fs::is_regular_file(own) || fs::exists(own / "assignment.yaml");
  options.assignment_argument = is_own || !fs::exists(bundled / "assignment.yaml") ? own : bundled;
  options.parts = node.texts_of("parts");
  options.quick = node.flag("quick", false);
  options.device = choice_at(node, "device", {"virtual", "gpu"}) == 0 ? plan::Device::Virtual
                                                                      : plan::Device::Gpu;
  options.scaling =
      node.flag("scaling", true) ? pipeline::Scaling::Required : pipeline::Scaling::LeftOut;
  assignment.spec = spec_for(options, node["spec"], earlier);
  assignment.name = assignment.scope = node.text_or("name", assignment.spec->keyless.name);
  expect_usable_name(assignment.name, node, course);
  assignment.title = node.text_or("title", assignment.spec->keyless.title);
  read_times(node, course, assignment);
  assignment.counts =
      static_cast<Assignment::Counts>(choice_at(node, "counts", {"last", "first", "best"}));
  if (const Node* weight = node.find("weight")) assignment.weight = weight->number();
  if (assignment.weight > 1000) node["weight"].fail("write a weight of at most 1000.");
  assignment.always_counts = node.flag("always_counts", false);
  if (const Node* teams = node.find("teams")) assignment.own_teams = teams_at(*teams, course);
  return assignment;
}

}  // namespace

int64_t small_number_at(const Node& parent, const std::string& key, int64_t otherwise) {
  const Node* node = parent.find(key);
  if (!node) return otherwise;
  if (node->number() != std::floor(node->number()) || node->number() > 10'000)
    node->fail("write a whole number, such as 3.");
  return static_cast<int64_t>(node->number());
}

std::string stamp_of(const std::vector<fs::path>& files) {
  std::string stamp;
  for (const fs::path& file : files) {
    struct stat facts {};
    stat(file.c_str(), &facts);
    stamp += fmt::format("{} {} {} {};", facts.st_ino, facts.st_size, facts.st_ctim.tv_sec,
                         facts.st_ctim.tv_nsec);
  }
  return stamp;
}

Course load_course(const fs::path& folder, const std::string& text, const Course* earlier) {
  Course course{.root = Node::parse(text, folder / kCourseFile)};
  const Node& root = course.root;
  spec::check_format(root);
  root.only({"format", "title", "time_zone", "url", "roster", "students", "dropped", "staff",
             "teams", "late_days", "drop_lowest", "assignments", "platforms", "sign_in"});
  course.title = root["title"].text();
  if (const Node* zone = root.find("time_zone")) course.zone = gradebook::zone_at(*zone);
  if (const Node* url = root.find("url")) {
    course.url = http::origin_of(url->text());
    if (course.url.empty() || url->text().size() > course.url.size() + 1)
      url->fail(
          "write the address at which students reach the server, without a path, such as "
          "https://gpu.example.edu.");
  }
  course.late_days = small_number_at(root, "late_days", 0);
  course.drop_lowest = small_number_at(root, "drop_lowest", 0);
  read_people(folder, course);
  read_sign_ins(folder, course);
  for (const Node& node : root.items_of("assignments"))
    course.assignments.push_back(assignment_at(node, folder, course, earlier));
  std::ranges::stable_sort(course.assignments, {}, [](const Assignment& each) {
    return each.policy->due.value_or(INT64_MAX);
  });
  course.version = Hash().add(text).add(course.roster ? course.roster->content : "").finish();
  return course;
}

const Assignment* Course::assignment(const std::string& name) const {
  const auto found = std::ranges::find(assignments, name, &Assignment::name);
  return found == assignments.end() ? nullptr : &*found;
}

const Person* Course::person(const std::string& id) const {
  const auto found = people.find(id);
  return found == people.end() ? nullptr : &found->second;
}

const Unit* Assignment::unit_of(const std::string& student) const {
  const auto found = unit_ids.find(student);
  return found == unit_ids.end() ? nullptr : &units.at(found->second);
}

}  // namespace warpmark::term
