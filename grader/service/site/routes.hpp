#pragma once

#include "service/http/server.hpp"
#include "service/site/visit.hpp"

namespace warpmark::site {

/// Hand-ins have a lane to themselves, and so have the sign-ins that wait for other servers.
enum Lane : size_t { kHandInLane, kStudentLane, kStaffLane, kSignInLane };
inline const std::vector<size_t> kThreadsByLane{3, 4, 6, 4};

struct Route {
  /// `Workspace` is for members too, and needs an assignment that has a spec.
  enum Access { Anyone, Member, Workspace, Staff, Instructor };
  enum Body { Form, Text, Upload, HandIn, Job };

  const char* method;
  /// {assignment} and {id} match one segment, and {rest} matches all that follow.
  const char* pattern;
  Access access;
  Response (*handler)(Visit&);
  Body body = Form;
};

const std::vector<Route>& routes();

/// Finds a request's route and caller, and decides whether its body is read at all.
http::Admission admit(Site& site, const http::Request& request);

}  // namespace warpmark::site
