#include "authoring/validate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <thread>

#include "authoring/expectations.hpp"
#include "authoring/paper_claims.hpp"
#include "marking/pipeline/marking.hpp"
#include "marking/pipeline/materials.hpp"
#include "marking/pipeline/rubric.hpp"
#include "marking/pipeline/self_check.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace warpmark::authoring {
namespace {

using Claims = std::vector<Claim>;

class Validation {
 public:
  explicit Validation(const pipeline::Options& options)
      : options_(options), assignment_(spec::load_assignment(options.assignment_argument)) {
    pipeline::expect_keys(assignment_);
    pipeline::validate(assignment_, options_);
    rubric_ = pipeline::rubric_of(assignment_);
    reference_ = assignment_.material("reference");
    solutions_ = load_solutions(assignment_);
    pipeline::initialise(assignment_, template_.path());
    parts_ = assignment_.chosen_parts(options.parts);
  }

  Claims run(const Effort& effort) {
    // A task waits only for earlier tasks, so the threads cannot deadlock.
    std::vector<size_t> shown;
    for (const spec::Part* part : parts_) add_reference(*part);
    const size_t paper = tasks_.size();
    add([&] { return try_on_paper(options_, effort.variants); });
    for (size_t i = 0; i < parts_.size(); ++i) {
      shown.insert(shown.end(), {i, tasks_.size(), tasks_.size() + 1});
      add([this, part = parts_[i]] { return try_faulty_outputs(*part); });
      add([this, id = parts_[i]->id] {
        return Claims{
            expect_next_to_nothing(mark("the template", template_.path(), {id}).parts[0])};
      });
    }
    shown.insert(shown.begin(), paper);
    for (const Solution& solution : solutions_) {
      if (!std::ranges::all_of(solution.parts,
                               [&](const std::string& id) { return kept_.contains(id); }))
        continue;
      shown.push_back(tasks_.size());
      of_solutions_[&solution] = {};
      add([&] { return Claims{try_solution(solution)}; });
    }
    work(effort.jobs);

    double credits = 0;
    for (const spec::Part& part : assignment_.parts) credits += part.credits;
    Claims claims{{fmt::format("The spec loads, and its credits add up to {:g}", credits)}};
    for (const spec::Part* part : parts_) {
      for (const checks::ProgramCheck& check : rubric_.at(part->id).on_runs)
        std::ranges::copy(check.warnings, std::back_inserter(claims.front().warnings));
    }
    for (const size_t task : shown)
      std::ranges::copy(done_[task].get(), std::back_inserter(claims));
    for (const spec::Part* part : parts_) {
      std::vector markings{std::pair(std::string("the reference"), kept_.at(part->id).marks)};
      for (const auto& [solution, marks] : of_solutions_) {
        const auto own = std::ranges::find(marks.parts, part->id, &result::Part::id);
        if (own != marks.parts.end()) markings.emplace_back("'" + solution->name + "'", *own);
      }
      if (std::optional<Claim> claim = expect_full_speed(markings)) claims.push_back(*claim);
    }
    return claims;
  }

 private:
  /// `evidence` caches the reference's runs for one part, and is valid once `task` is done.
  struct Kept {
    size_t task = 0;
    cache::Evidence evidence;
    result::Part marks;
  };

  void add(const std::function<Claims()>& task) {
    done_.push_back(tasks_.emplace_back(task).get_future().share());
  }

  void work(unsigned jobs) {
    std::atomic<size_t> next = 0;
    std::vector<std::jthread> threads(std::min<size_t>(jobs, tasks_.size()));
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (size_t task = next++; task < tasks_.size(); task = next++) tasks_[task]();
      });
    }
  }

  void add_reference(const spec::Part& part) {
    Kept& kept = kept_[part.id];
    kept.task = tasks_.size();
    add([&] {
      pipeline::Options options = options_for("the reference", {part.id});
      options.is_the_reference = true;
      options.evidence = &kept.evidence;
      kept.marks = mark(reference_, options).parts[0];
      return Claims{expect_everything(kept.marks)};
    });
  }

  Claim try_solution(const Solution& solution) {
    const ScratchDirectory folder;
    write_folder(folder.path(), solution.files);
    result::Result& marks = of_solutions_.at(&solution);
    marks = mark("'" + solution.name + "'", folder.path(), solution.parts);
    return expect_findings(assignment_, solution, marks);
  }

  /// The reference's cached runs are judged again with their outputs changed.
  Claims try_faulty_outputs(const spec::Part& part) {
    const Kept& kept = kept_.at(part.id);
    std::shared_future(done_[kept.task]).wait();
    const bool compares = std::ranges::any_of(part.checks, [](const spec::Node& check) {
      return is_one_of(check["kind"].text(), "results|output|files");
    });
    if (!compares || kept.marks.score() == 0) return {};
    Claim claim{fmt::format("Part {}: outputs that lack the work lose credits", part.id)};
    cache::Evidence evidence = kept.evidence;
    for (const FaultyOutput& faulty : faulty_outputs()) {
      if (std::ranges::count(part.program->place.texts_of("may_pass"), faulty.name) > 0) continue;
      std::set<const spec::Case*> changed;
      pipeline::Options options = options_for(faulty.name, {part.id});
      options.is_the_reference = true;
      options.evidence = &evidence;
      options.tamper = [&](const spec::Case& test_case, evidence::Run& run) {
        if (faulty.apply(part, test_case, run)) changed.insert(&test_case);
      };
      const result::Part marks = mark(reference_, options).parts[0];
      if (std::string problem = credits_for_faulty(faulty, changed, kept.marks, marks);
          !problem.empty())
        claim.problems.push_back(fmt::format("{}:{}: {}", part.program->place.file(),
                                             part.program->place.line(), problem));
    }
    return {claim};
  }

  pipeline::Options options_for(const std::string& who,
                                const std::vector<std::string>& parts) const {
    pipeline::Options options = options_;
    options.parts = parts;
    options.shows_inputs = true;
    options.most_cached_bytes = kGiB;
    options.progress = [this, who](const std::string& step) {
      options_.progress(who + ": " + step);
    };
    return options;
  }

  result::Result mark(const std::string& who, const fs::path& folder,
                      const std::vector<std::string>& parts) {
    cache::Evidence evidence;
    for (const std::string& id : parts) {
      const Kept& kept = kept_.at(id);
      std::shared_future(done_[kept.task]).wait();
      evidence.insert(kept.evidence.begin(), kept.evidence.end());
    }
    pipeline::Options options = options_for(who, parts);
    options.evidence = &evidence;
    return mark(folder, options);
  }

  result::Result mark(const fs::path& folder, pipeline::Options options) {
    stop_if_interrupted();
    std::unique_lock large_cases(one_large_case_, std::defer_lock);
    options.wait_for_memory = [&](uint64_t) {
      if (!large_cases) large_cases.lock();
    };
    return pipeline::mark(assignment_, rubric_, submission::open_folder(folder), options);
  }

  const pipeline::Options& options_;
  const spec::Assignment assignment_;
  pipeline::Rubric rubric_;
  fs::path reference_;
  const ScratchDirectory template_;
  std::vector<Solution> solutions_;
  std::vector<const spec::Part*> parts_;
  std::map<std::string, Kept> kept_;
  std::map<const Solution*, result::Result> of_solutions_;
  std::vector<std::packaged_task<Claims()>> tasks_;
  std::vector<std::shared_future<Claims>> done_;
  std::mutex one_large_case_;
};

}  // namespace

Claims validate(const pipeline::Options& options, const Effort& effort) {
  return Validation(options).run(effort);
}

}  // namespace warpmark::authoring
