#include "service/term/term.hpp"

#include <fmt/format.h>

#include <iostream>
#include <set>

#include "course/grading/grade.hpp"
#include "course/intake/handles.hpp"
#include "service/http/message.hpp"
#include "service/term/course/course_file.hpp"
#include "service/term/queue.hpp"
#include "service/term/units.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/own_files.hpp"
#include "support/replace_file.hpp"
#include "support/text.hpp"

namespace warpmark::term {
namespace {

/// Whoever was invited to such a folder is an instructor there.
Course graded_folder(Store& store) {
  gradebook::Gradebook book(store.folder(), store.database(), "");
  if (book.setting("run_key").empty())
    throw UsageError(fmt::format("{}: has no {}, and nothing has been graded there.",
                                 store.folder().string(), kCourseFile));
  const auto file = book.policy();
  const auto policy = std::make_shared<gradebook::Policy>(
      file ? gradebook::Policy::parse(file->content, file->path) : gradebook::Policy());
  Course course{.title = book.setting("title"), .zone = policy->zone, .is_graded_folder = true};
  course.assignments.push_back(
      {.name = book.setting("assignment"), .title = course.title, .policy = policy});
  for (const std::string& id : store.database().texts("SELECT DISTINCT person FROM tokens"))
    course.people[id] = {{id}, Role::Instructor};
  return course;
}

void enter_in_gradebook(Store& store, const Course& course, Assignment& assignment) {
  gradebook::Gradebook book = store.book(assignment);
  if (book.setting("seed").empty()) book.set("seed", std::to_string(grading::secret_number()));
  book.set("pseudonym_secret", Hash().add(store.secret()).add(assignment.name).finish());
  book.set("title", assignment.title);
  book.set_policy({kCourseFile, assignment.policy_text});
  form_units(store, course, assignment);
  const gradebook::Run wanted = wanted_run(store, assignment);
  if (store.database().number("SELECT count(*) FROM results WHERE assignment = ?",
                              {assignment.scope}) == 0)
    book.set_heading(wanted);
  if (book.setting("released") != wanted.heading.spec_hash) {
    enqueue(store, {.kind = Job::Release, .lane = Job::Later, .assignment = assignment.name});
    book.set("released", wanted.heading.spec_hash);
  }
  std::string shape = fmt::format("{} {}", wanted.key, static_cast<int>(assignment.counts));
  for (const Assignment& earlier : course.assignments) {
    if (earlier.name == assignment.name) break;
    shape += " " + earlier.name;
  }
  if (book.setting("shape") != shape) mark_all_stale(store, assignment);
  book.set("shape", shape);
  // Work loses its job while its assignment is out of the course. Settling it queues another.
  store.database().run(
      "REPLACE INTO stale SELECT assignment, hand_in FROM standings WHERE assignment = ? AND "
      "'waiting' IN (status, trial)",
      {assignment.scope});
}

/// A roster that a spreadsheet has saved anew would otherwise part students from their work.
Course with_the_same_ids(Store& store, Course course) {
  std::map<std::string, std::string> lost;
  std::set<std::string> in_use;
  for (const std::string& id :
       store.database().texts("SELECT person FROM tokens UNION SELECT student FROM authors")) {
    in_use.insert(id);
    const Person* person = course.person(id);
    if (!person || (person->is_dropped && person->name.empty())) lost[intake::handle_key(id)] = id;
  }
  for (const auto& [id, person] : course.people) {
    const auto earlier = lost.find(intake::handle_key(id));
    if (earlier != lost.end() && !in_use.contains(id))
      throw UsageError(fmt::format(
          "the id '{}' was '{}' until now, and that student's work and link are kept under it. A "
          "spreadsheet may have dropped leading zeros. Write the ids as they were.",
          printable(id), printable(earlier->second)));
  }
  return course;
}

}  // namespace

Course read_course(Store& store, const Course* earlier) {
  if (store.is_graded_folder()) return graded_folder(store);
  return with_the_same_ids(
      store, load_course(store.folder(), read_file(store.folder() / kCourseFile), earlier));
}

Term::Term(const fs::path& folder) : Store(folder) {
  adopt(read_course(*this));
  if (is_graded_folder()) mark_all_stale(*this, course_->assignments.front());
}

std::shared_ptr<const Course> Term::course() {
  const std::lock_guard held(current_lock_);
  return course_;
}

std::string Term::problem() {
  const std::lock_guard held(current_lock_);
  return problem_;
}

std::string Term::disk_stamp() {
  if (is_graded_folder())
    return database().text(
        "SELECT (SELECT count(*) FROM policies) || ' ' || (SELECT count(DISTINCT person) FROM "
        "tokens)");
  std::vector<fs::path> files{folder() / kCourseFile};
  const std::shared_ptr<const Course> known = course();
  if (known->roster) files.push_back(known->roster->path);
  for (const Assignment& assignment : known->assignments)
    std::ranges::copy(assignment.spec->files, std::back_inserter(files));
  return stamp_of(files);
}

/// The course is swapped inside the transaction, so no standing is made from the one before. Nobody
/// gets it until the commit, since they would read it with the standings of the one before.
void Term::adopt(Course course) {
  const std::shared_ptr<const Course> before = this->course();
  std::unique_lock held(current_lock_, std::defer_lock);
  try {
    database().transaction([&] {
      for (Assignment& assignment : course.assignments) {
        if (assignment.spec) enter_in_gradebook(*this, course, assignment);
      }
      held.lock();
      course_ = std::make_shared<Course>(std::move(course));
    });
  } catch (...) {
    if (held) course_ = before;
    throw;
  }
  problem_.clear();
}

void Term::refresh(const std::string& assignment) {
  const std::lock_guard held(loading_);
  const std::string stamp = disk_stamp();
  // A broken course is tried again now and then, since the cause may lie in any file.
  const bool tries_again = !problem().empty() && now() > last_look_ + 2;
  if (stamp == stamp_ && assignment.empty() && !tries_again) return;
  last_look_ = now();
  try {
    Course earlier{.assignments = course()->assignments};
    if (const Assignment* named = course()->assignment(assignment))
      std::erase_if(earlier.assignments,
                    [&](const Assignment& each) { return each.spec == named->spec; });
    adopt(read_course(*this, &earlier));
    stamp_ = stamp;
  } catch (const UsageError& error) {
    stamp_ = stamp;
    const std::lock_guard current(current_lock_);
    if (std::exchange(problem_, error.what()) != error.what())
      std::cerr << "warpmark: the earlier settings stay in force: " << error.what() << '\n';
  }
}

std::vector<std::string> Term::edit(const std::string& version,
                                    const std::function<spec::Node(const Course&)>& change) {
  const std::lock_guard held(loading_);
  refresh();
  if (!problem().empty())
    throw http::Refusal(
        409,
        "The files on disk have an error, and a change here would replace them. Mend it first: " +
            problem());
  const std::shared_ptr<const Course> before = course();
  if (!version.empty() && version != before->version)
    throw http::Refusal(409,
                        "The course was changed since this page was loaded, so nothing was saved. "
                        "Load the page again.");
  const std::string text = change(*before).to_yaml();
  Course next = with_the_same_ids(*this, load_course(folder(), text, before.get()));
  OwnFiles own(folder(), OwnFiles::Closed);
  if (text != before->root.to_yaml()) own.write(kCourseFile, text);
  next.version = text == before->root.to_yaml() ? before->version : next.version;
  adopt(std::move(next));
  return own.notes();
}

void Term::replace(const fs::path& file, const std::string& content) {
  const std::lock_guard held(loading_);
  const std::string earlier = read_file(file);
  replace_file(file, content);
  try {
    adopt(read_course(*this, course().get()));
  } catch (...) {
    replace_file(file, earlier);
    throw;
  }
  write_file(place("earlier") / fmt::format("{}-{}", now(), file.filename().string()), earlier);
}

gradebook::Run wanted_run(Store& store, const Assignment& assignment) {
  gradebook::Gradebook book = store.book(assignment);
  if (!assignment.spec) return book.run_without_class();
  gradebook::Run run{assignment.spec->heading};
  run.heading.title = assignment.title;
  const pipeline::Options& options = assignment.options;
  Hash key;
  key.add(run.heading.spec_hash).add(book.setting("seed")).add(book.setting("generation"));
  key.add(fmt::format("{} {} {}", options.quick, static_cast<int>(options.device),
                      static_cast<int>(options.scaling)));
  result::Result blank;
  for (const auto& part : run.heading.parts) {
    key.add(part.id);
    blank.parts.push_back({.max_score = part.max_score});
  }
  run.heading.max_score = blank.max_score();
  run.key = key.finish();
  return run;
}

void mark_all_stale(Store& store, const Assignment& assignment) {
  store.database().run(
      "REPLACE INTO stale SELECT assignment, id FROM hand_ins WHERE assignment = ?",
      {assignment.scope});
}

Instant published_at(Store& store, const Assignment& assignment) {
  return std::atoll(store.book(assignment).setting("published").c_str());
}

}  // namespace warpmark::term
