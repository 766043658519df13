#pragma once

#include "service/term/work/drafts.hpp"

/// The form is a view of the answers file, and is made from the keyless spec alone.
namespace warpmark::term {

struct Field {
  enum Kind { Value, Prose, Reason };
  Kind kind = Value;
  std::string id;
  std::string title;
  const spec::Part* part = nullptr;
  /// Checks and reasons have no question.
  const spec::Question* question = nullptr;

  /// Reasons and assumptions earn no credits, and may stay empty.
  bool is_needed() const { return kind != Reason && (!question || question->credits > 0); }
};

std::vector<Field> fields_of(const Assignment& assignment);

struct Reading {
  /// The text is what the file has for the field.
  std::string text;
  std::string understood;
  bool is_clear = true;
  /// A choice lists the labels of the options that were understood.
  std::vector<std::string> chosen;
};

/// Reads the answers file as marking does. The result has an entry for each field.
std::map<std::string, Reading> read_form(const Assignment& assignment, const std::string& file);

/// Returns the file with these fields changed. Lines that belong to no field stay, as comments.
std::string with_answers(const Assignment& assignment, const std::string& file,
                         const std::map<std::string, std::string>& changes);

/// Says, a sentence each, what a hand-in of these files would lack.
std::vector<std::string> what_is_missing(const Assignment& assignment, const Files& files,
                                         const Files& starter);

}  // namespace warpmark::term
