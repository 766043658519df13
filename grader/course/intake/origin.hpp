#pragma once

#include "course/intake/class_list.hpp"

/// What the download said of a hand-in. It is kept among the fields, since a roster writes over it.
namespace warpmark::intake {

void keep_origin(Platform platform, HandIn& hand_in);

/// Takes back all that a roster added, and returns the hand-in's own platform. Older gradebooks
/// kept no origin, so theirs is worked out from the hand-in and the platform of its class.
Platform return_to_origin(Platform of_class, HandIn& hand_in);

/// With their addresses, which a gradebook keeps nowhere else.
std::vector<Person> original_members(const HandIn& hand_in);

bool has_origin(const std::map<std::string, std::string>& fields);

bool has_time_from_platform(const HandIn& hand_in);
bool is_late_on_platform(const HandIn& hand_in);

/// The platform flags late work and has not flagged this, which is all that it tells of the time.
bool is_punctual_on_platform(const HandIn& hand_in);

}  // namespace warpmark::intake
