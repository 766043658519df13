#pragma once

#include <map>
#include <memory>
#include <set>

#include "course/gradebook/gradebook.hpp"
#include "course/gradebook/policy.hpp"
#include "marking/pipeline/options.hpp"
#include "marking/spec/assignment.hpp"

/// A Course is what course.yaml and the roster said at one moment. It never changes.
namespace warpmark::term {

using gradebook::Credits;
using gradebook::Instant;

inline constexpr const char* kCourseFile = "course.yaml";

enum class Role { Student, Marker, Instructor };

struct Person : intake::Person {
  Role role = Role::Student;
  /// The handles are the ids, logins and e-mail addresses that the roster has.
  std::vector<std::string> handles;
  int64_t late_days = 0;
  bool is_dropped = false;

  bool is_staff() const { return role != Role::Student; }
  const std::string& label() const { return name.empty() ? id : name; }
};

/// Each team's name leads to its members' ids.
using Teams = std::map<std::string, std::vector<std::string>>;

/// A Unit is a student or a team, which hands in as one and gets one mark.
struct Unit {
  std::string id;
  std::string name;
  /// The id also covers members who have left the course, and this list does not.
  std::vector<std::string> members;

  /// `id` is escaped for file names, and this is the one to show.
  const std::string& plain_id() const { return members.size() == 1 ? members.front() : id; }
};

struct QuestionNote {
  std::string title;
  std::string hint;
};

/// A LoadedSpec is what the server knows of a spec. Only jobs use the keys.
struct LoadedSpec {
  /// All questions are withheld here, so nothing that is made from it can give a key away.
  spec::Assignment keyless;
  result::ClassResult heading;
  bool has_variants = false;
  /// The notes are for markers, and are listed by "part/id".
  std::map<std::string, QuestionNote> notes;
  std::vector<fs::path> files;
  std::string stamp;
};

struct Assignment {
  enum Counts { Last, First, Best };

  std::string name;
  std::string title;
  /// The gradebook knows the assignment by this name, which is empty in a folder of `grade`.
  std::string scope;
  /// The options name the spec and its parts, but hold no seed.
  pipeline::Options options;
  /// A folder of `grade` has no spec.
  std::shared_ptr<const LoadedSpec> spec;
  std::optional<Instant> opens;
  std::shared_ptr<const gradebook::Policy> policy;
  std::string policy_text;
  Counts counts = Last;
  double weight = 1;
  bool always_counts = false;
  std::optional<Teams> own_teams;
  spec::Node place;

  std::map<std::string, Unit> units;
  std::map<std::string, std::string> unit_ids;

  bool is_open(Instant now) const { return !opens || *opens <= now; }
  /// Returns null for someone who is no student of the course.
  const Unit* unit_of(const std::string& student) const;
};

struct Platform {
  enum Kind { Moodle, Canvas };
  std::string name;
  Kind kind = Moodle;
  std::string issuer;
  std::string client_id;
  std::string deployment;
  /// This is the platform's id of the course. Launches from its other courses are refused.
  std::string context;
  std::string authorize_url;
  std::string keys_url;
  std::string token_url;
};

struct SignIn {
  std::string label;
  std::string issuer;
  std::string client_id;
  std::string client_secret;
  /// At someone's first sign-in, this claim must be one of their handles on the roster.
  std::string id_claim;
};

struct Course {
  std::string title;
  std::string url;
  gradebook::Zone zone;
  int64_t late_days = 0;
  int64_t drop_lowest = 0;
  std::optional<gradebook::KeptFile> roster;
  bool has_canvas_ids = false;
  std::map<std::string, Person> people;
  Teams teams;
  /// The assignments are in the order of their deadlines.
  std::vector<Assignment> assignments;
  std::vector<Platform> platforms;
  std::optional<SignIn> sign_in;

  /// A folder that `grade` wrote has one assignment and no course file, and only staff sign in.
  bool is_graded_folder = false;
  spec::Node root;
  /// The version changes with the text of course.yaml and of the roster.
  std::string version;

  const Assignment* assignment(const std::string& name) const;
  const Person* person(const std::string& id) const;
};

}  // namespace warpmark::term
