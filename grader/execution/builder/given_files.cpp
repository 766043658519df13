#include "execution/builder/given_files.hpp"

#include <algorithm>

#include "execution/builder/harness_errors.hpp"
#include "execution/builder/windows_files.hpp"
#include "support/text.hpp"

namespace warpmark::builder {
namespace {

std::vector<fs::path> paths_of_given(const plan::Plan& plan) {
  std::vector<fs::path> paths;
  paths.reserve(plan.harness.size());
  for (const plan::GivenFile& file : plan.harness) paths.push_back(kGivenHarness / file.name);
  return paths;
}

/// Returns the harness's file of that name whose path ends most like the copy's, or null.
const plan::GivenFile* original_of(const fs::path& copy, const plan::Plan& plan) {
  const plan::GivenFile* best = nullptr;
  ptrdiff_t most = -1;
  const std::string path = lower(copy.string());
  for (const plan::GivenFile& file : plan.harness) {
    if (!is_same_name(copy.filename(), fs::path(file.name).filename())) continue;
    const std::string name = lower(file.name);
    const ptrdiff_t alike =
        std::mismatch(path.rbegin(), path.rend(), name.rbegin(), name.rend()).first - path.rbegin();
    if (alike > most) std::tie(best, most) = std::pair(&file, alike);
  }
  return best;
}

}  // namespace

std::string as_built(const std::string& name, const std::string& bytes) {
  return is_program_text(name) ? decode_text(bytes) : bytes;
}

PlannedWorkspace::PlannedWorkspace(const submission::Submission& submission, const plan::Plan& plan,
                                   const Toolchain& toolchain, const fs::path& scratch)
    : Workspace(submission, toolchain, scratch / "build", paths_of_given(plan)),
      submission_(submission),
      plan_(plan),
      given_(scratch / "given"),
      harness_folder_(add_folder("harness", plan.harness, !plan.build_command.empty())) {
  fs::create_directories(folder() / kOutputFolder);
  mount(plan::harness_library(), kGiven / "include");
  for (const fs::path& copy : submission.files) {
    if (const plan::GivenFile* original = original_of(copy, plan))
      write_file(folder() / copy, forwarder_to(kGivenHarness / original->name));
  }
}

fs::path PlannedWorkspace::add_folder(const std::string& name,
                                      const std::vector<plan::GivenFile>& files, bool writable) {
  fs::create_directories(given_ / name);
  for (const plan::GivenFile& file : files) {
    write_file(given_ / name / file.name, as_built(file.name, file.text));
    if (!file.path.empty())
      fs::permissions(given_ / name / file.name,
                      fs::status(file.path).permissions() & fs::perms::owner_exec,
                      fs::perm_options::add);
  }
  mount(given_ / name, kGiven / name, writable);
  return given_ / name;
}

std::vector<std::string> PlannedWorkspace::include_folders() const {
  std::vector<std::string> folders{kGivenHarness};
  for (const std::string& folder : plan_.harness_folders) folders.push_back(kGivenHarness / folder);
  folders.push_back(kGiven / "include");
  return folders;
}

std::map<std::string, std::string> PlannedWorkspace::files_for_runs() const {
  std::map<std::string, std::string> files;
  for (const plan::GivenFile& file : plan_.harness) files[file.name] = file.text;
  for (const plan::GivenFile& file : plan_.harness) {
    if (const fs::path name = file.name; plan_.harness_folders.contains(name.parent_path()))
      files.try_emplace(name.filename(), file.text);
  }
  for (const fs::path listed : plan_.files)
    files[listed.filename()] =
        as_built(listed.filename(), submission_.read(*find_listed(submission_, listed)));
  return files;
}

Build PlannedWorkspace::success(const fs::path& executable) const {
  Program built = program(executable);
  built.inputs = files_for_runs();
  return {.programs = {built}};
}

Build PlannedWorkspace::failure(const std::vector<fs::path>& objects) const {
  Build failed{.error = error()};
  // A lab's own build runs in the harness's folder, so its errors have relative names.
  std::string& message = failed.error.message;
  const fs::path named =
      fs::path(message.substr(0, message.find_first_of(":("))).lexically_normal();
  if (std::ranges::count(plan_.harness, named.string(), &plan::GivenFile::name) > 0)
    message = kGivenHarness / message.substr(message.starts_with("./") ? 2 : 0);
  explain_error(failed.error, *this, objects, !plan_.harness.empty());
  if (failed.error.where.file.empty())
    failed.error.where.file = *find_listed(submission_, plan_.files.front());
  return failed;
}

}  // namespace warpmark::builder
