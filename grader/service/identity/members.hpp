#pragma once

#include "service/identity/jwt.hpp"
#include "service/term/term.hpp"

namespace warpmark::identity {

/// A Member is someone in the platform's course.
struct Member {
  std::string subject;
  std::string name;
  std::string email;
  /// This is the login on Moodle and the SIS id on Canvas, which a member cannot change.
  std::string handle;
  std::optional<term::Role> role;
};

/// Reads roles as whole URIs or short names. Roles in the institution or the system do not count.
std::optional<term::Role> role_among(const std::vector<std::string>& roles);

struct Enrolment {
  size_t added = 0;
  /// These members could not be told apart from someone who is in the course already. Each has the
  /// reason beside the name.
  std::vector<std::string> refused;
};

enum class Newcomers { Added, LeftOut };

/// Ties each member to a person of the course. Newcomers are added in course.yaml.
Enrolment enrol(term::Term& term, const term::Platform& platform,
                const std::vector<Member>& members, Newcomers newcomers);

/// A platform's addresses are learnt from its launches, and kept in the course's settings.
std::string platform_setting(const term::Platform& platform, const std::string& name);

}  // namespace warpmark::identity
