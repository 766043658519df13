#include "sample_batch.hpp"

#include <algorithm>

#include "marking/pipeline/marking.hpp"
#include "marking/result/stored.hpp"
#include "support/text.hpp"

namespace warpmark::test {

SampleBatch::SampleBatch(size_t size, const spec::Assignment& assignment)
    : batch{assignment, {{"1"}, false, 7, assignment.folder}} {
  batch.program = helper_directory().parent_path() / "warpmark";
  const std::string right = reference_file("answers.yaml");
  for (size_t i = 0; i < size; ++i) {
    const std::string id = "s" + std::to_string(i);
    batch.tasks.push_back({id, folder.path() / "o'neil & co" / id, "first"});
    write_file(batch.tasks.back().folder / "answers.yaml",
               i % 2 == 0 ? right : edited(right, "9.8304", std::to_string(100 + i)));
  }
  batch.finished = [this](const workers::Task& task, workers::Outcome outcome) {
    if (!outcomes.emplace(task.id, std::move(outcome)).second)
      throw std::logic_error(task.id + " was finished twice");
  };
}

std::string SampleBatch::statuses() const {
  std::vector<std::string> names;
  names.reserve(batch.tasks.size());
  for (const workers::Task& task : batch.tasks)
    names.emplace_back(name_of(outcomes.at(task.id).result.status()));
  return join(names, " ");
}

bool SampleBatch::agrees_with_check() const {
  return std::ranges::all_of(batch.tasks, [&](const workers::Task& task) {
    return result::to_stored(outcomes.at(task.id).result) ==
           result::to_stored(pipeline::mark(batch.assignment, submission::open_folder(task.folder),
                                            batch.options));
  });
}

}  // namespace warpmark::test
