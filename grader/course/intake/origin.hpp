#pragma once

#include "course/intake/class_list.hpp"

/// A hand-in's origin is what the download said. Its fields keep a copy, as a roster overwrites it.
namespace warpmark::intake {

void keep_origin(Platform platform, HandIn& hand_in);

/// Undoes everything that a roster added, and returns the hand-in's own platform. For older
/// gradebooks, which kept no origin, it is inferred from the hand-in and `of_class`.
Platform return_to_origin(Platform of_class, HandIn& hand_in);

std::vector<Person> original_members(const HandIn& hand_in);

bool has_origin(const std::map<std::string, std::string>& fields);

bool has_time_from_platform(const HandIn& hand_in);
bool is_late_on_platform(const HandIn& hand_in);

/// Returns true if the platform flags late work and has not flagged this hand-in.
bool is_punctual_on_platform(const HandIn& hand_in);

}  // namespace warpmark::intake
