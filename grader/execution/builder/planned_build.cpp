#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "execution/builder/blame.hpp"
#include "execution/builder/given_files.hpp"
#include "execution/builder/loose_sources.hpp"
#include "execution/builder/mishaps.hpp"
#include "execution/builder/uses.hpp"
#include "execution/builder/windows_files.hpp"
#include "submission/includes.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

using Words = std::vector<std::string>;

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

class PlannedBuild {
 public:
  PlannedBuild(const submission::Submission& submission, const plan::Plan& plan,
               const Toolchain& toolchain, const fs::path& scratch, bool lenient)
      : submission_(submission), plan_(plan), workspace_(submission, plan, toolchain, scratch) {
    if (const plan::Recipe* recipe = toolchain.recipe()) {
      compiler_ = {recipe->compiler};
      append(compiler_, recipe->flags);
      libraries_ = recipe->libraries;
    } else {
      compiler_ = nvcc_command(lenient);
      libraries_ = toolchain.library_options();
    }
    add_given_files();
    add_students_files();
  }

  Build run() {
    Words link = compiler_;
    for (const Unit& unit : units_) {
      if (!(is_the_same_for_all(unit) ? compile_once(unit) : compile(unit))) return failure();
      link.push_back(unit.object);
    }
    append(link, libraries_);
    append(link, {"-o", kOutputFolder / "program"});
    return workspace_.run(link) ? workspace_.success(kOutputFolder / "program") : failure();
  }

 private:
  struct Unit {
    fs::path source;
    fs::path object;
    enum Owner { Student, Harness, Toolchain } owner = Student;
  };

  bool compile(const Unit& unit) {
    Words command = compiler_;
    const Words folders =
        unit.owner == Unit::Toolchain ? Words{kGiven / "include"} : workspace_.include_folders();
    for (const std::string& folder : folders) command.push_back("-I" + folder);
    if (unit.owner != Unit::Toolchain) command.push_back("-I" + (kGiven / "student").string());
    append(command, {"-I" + (kGiven / "toolchain").string(), "-c", unit.source, "-o", unit.object});
    return workspace_.run(command);
  }

  /// A CUDA source is always compiled, since its kernels' registers are read from the log.
  bool is_the_same_for_all(const Unit& unit) const {
    if (unit.owner != Unit::Harness) return unit.owner == Unit::Toolchain;
    return !is_cuda_text(unit.source) && !names_students_files_;
  }

  bool compile_once(const Unit& unit) {
    static std::map<std::string, std::string> objects;
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    plan::Plan alone = unit.owner == Unit::Harness ? plan_ : plan::Plan();
    alone.files = compiler_;
    alone.files.push_back(unit.source);
    if (const plan::Recipe* recipe = workspace_.toolchain().recipe()) alone.recipe = *recipe;
    const std::string key = alone.fingerprint();
    const fs::path object = workspace_.folder() / unit.object;
    if (const auto kept = objects.find(key); kept != objects.end()) {
      write_file(object, kept->second);
      return true;
    }
    if (!compile(unit)) return false;
    objects[key] = read_file(object);
    return true;
  }

  void add_unit(const fs::path& source, Unit::Owner owner) {
    if (plan::is_source(source))
      units_.push_back({source, kOutputFolder / fmt::format("unit{}.o", units_.size()), owner});
  }

  bool is_included(const fs::path& name) const {
    return std::ranges::any_of(included_, [&](const fs::path& included) {
      return included.filename() == name.filename();
    });
  }

  /// Given files are linked first, so that the linker blames the student's file for a duplicate.
  void add_given_files() {
    for (const plan::GivenFile& file : plan_.harness) {
      if (!is_program_text(file.name)) continue;
      for (const std::string& line : split(decode_text(file.text), '\n')) {
        if (const std::string_view name = submission::include_in(line); name.size() > 2)
          included_.emplace_back(name.substr(1, name.size() - 2));
      }
    }
    for (const plan::GivenFile& file : plan_.harness) {
      if (!is_included(file.name)) add_unit(kGivenHarness / file.name, Unit::Harness);
    }
    const plan::Recipe* recipe = workspace_.toolchain().recipe();
    if (!recipe) return;
    workspace_.add_folder("toolchain", recipe->sources);
    for (const plan::GivenFile& file : recipe->sources)
      add_unit(kGiven / "toolchain" / file.name, Unit::Toolchain);
    add_unit(kGiven / "include/crash_lines.cpp", Unit::Toolchain);
  }

  /// A forwarding header gives each file the spec's name, wherever it lies and however it is spelt.
  void add_students_files() {
    std::vector<plan::GivenFile> forwards;
    for (const fs::path listed : plan_.files) {
      const fs::path file = *find_listed(submission_, listed);
      const std::string name = listed.filename();
      forwards.push_back({name, forwarder_to(kBuildRoot / file)});
      if (listed.has_parent_path()) forwards.push_back({listed, forwards.back().text});
      // nvcc hands names to a shell, and splits them at commas.
      const bool is_plain = file == listed;
      if (!is_included(name))
        add_unit(is_plain ? kBuildRoot / file : kGiven / "student" / name, Unit::Student);
      names_students_files_ |= std::ranges::any_of(
          plan_.harness, [&](const plan::GivenFile& given) { return contains(given.text, name); });
    }
    workspace_.add_folder("student", forwards);
  }

  Build failure() const {
    std::vector<fs::path> objects;
    for (const Unit& unit : units_) {
      if (unit.owner == Unit::Student) objects.push_back(unit.object);
    }
    return workspace_.failure(objects);
  }

  const submission::Submission& submission_;
  const plan::Plan& plan_;
  PlannedWorkspace workspace_;
  Words compiler_;
  Words libraries_;
  Words included_;
  bool names_students_files_ = false;
  std::vector<Unit> units_;
};

/// The machine may be at fault even if the error names a line of the student's.
void expect_working_recipe(const plan::Recipe& recipe, const Toolchain& toolchain,
                           const fs::path& scratch) {
  const plan::Plan plan{{"main.cpp"}, {}, recipe};
  write_file(scratch / "sound/main.cpp", "int main() {}\n");
  const submission::Submission sound = submission::open_folder(scratch / "sound");
  const Build control = PlannedBuild(sound, plan, toolchain, scratch, false).run();
  if (!control.programs.empty()) return;
  throw plan::MissingToolchain(
      fmt::format("the toolchain for {} cannot build even an empty program here ({}). {}",
                  recipe.title, control.error.message, recipe.install));
}

plan::Plan with_spare_headers(plan::Plan plan, const submission::Submission& submission) {
  for (const plan::GivenFile& header : plan.spare_headers) {
    if (find_listed(submission, header.name) || std::erase(plan.files, header.name) == 0) continue;
    plan.harness.push_back(header);
    if (const fs::path name = header.name; name.has_parent_path())
      plan.harness_folders.insert(name.parent_path());
  }
  return plan;
}

Build build_listed(const submission::Submission& submission, const plan::Plan& plan,
                   const Toolchain& toolchain, const fs::path& scratch) {
  for (const std::string& name : plan.files) {
    if (!find_listed(submission, name)) return {.error = {.missing_file = name}};
  }
  const bool is_by_command = !plan.build_command.empty();
  Build first = is_by_command
                    ? build_by_command(submission, plan, toolchain, scratch / "lab")
                    : PlannedBuild(submission, plan, toolchain, scratch / "strict", false).run();
  if (!first.programs.empty()) return first;
  if (plan.recipe) {
    expect_working_recipe(*plan.recipe, toolchain, scratch / "control");
    return first;
  }
  expect_toolkit_header(first.error);
  Build second = is_by_command
                     ? first
                     : PlannedBuild(submission, plan, toolchain, scratch / "lenient", true).run();
  if (!second.programs.empty()) return second;
  expect_working_compiler(first.error, toolchain, scratch / "control");
  for (const Build* failed : {&first, &second})
    refuse_feature(failed->error.refused_feature, toolchain);
  return first;
}

}  // namespace

std::optional<fs::path> find_listed(const submission::Submission& submission,
                                    const fs::path& name) {
  if (std::ranges::count(submission.files, name) > 0) return name;
  if (auto file = submission.find({name.filename()})) return file;
  return submission.find({name.filename().string() + ".txt"});
}

Build build(const submission::Submission& submission, const plan::Plan& plan,
            const Toolchain& toolchain, const fs::path& scratch) {
  Build built = with_disk_full_check([&] {
    return plan.files.empty()
               ? build(submission, toolchain, scratch)
               : build_listed(submission, with_spare_headers(plan, submission), toolchain, scratch);
  });
  for (auto* programs : {&built.programs, &built.programs_beside_error}) {
    for (Program& program : *programs) {
      if (plan.lists_uses) program.uses = uses_of(program, toolchain);
    }
  }
  return built;
}

}  // namespace warpmark::builder
