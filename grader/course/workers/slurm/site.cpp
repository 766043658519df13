#include "course/workers/slurm/site.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "marking/spec/loading.hpp"
#include "support/text.hpp"

namespace warpmark::workers::slurm {
namespace {

using spec::Node;

/// Accepts Slurm's time formats, such as minutes, hours:minutes:seconds and days-hours.
bool is_time(const std::string& text) {
  const std::vector<std::string> halves = split(text, '-');
  const std::vector<std::string> clock = split(halves.back(), ':');
  return halves.size() <= 2 && (halves.size() == 1 || is_whole_number(halves[0])) &&
         clock.size() <= 3 && std::ranges::all_of(clock, is_whole_number);
}

const std::string& word_at(const Node& node) {
  if (split_words(node.text()) != std::vector{node.text()})
    node.fail(fmt::format("'{}' is not one word. Write it as Slurm takes it.", node.text()));
  return node.text();
}

void read_count(const Node& root, const char* key, size_t& count) {
  const Node* node = root.find(key);
  if (!node) return;
  const double number = node->number();
  if (number < 1 || number > 1e6 || number != std::round(number))
    node->fail(fmt::format("'{}' is {}. Write a whole number from 1 on.", key, node->text()));
  count = static_cast<size_t>(number);
}

void read_seconds(const Node& root, const char* key, double& seconds) {
  const Node* node = root.find(key);
  if (!node) return;
  seconds = node->number();
  if (seconds < 0.1 || seconds > 1e6)
    node->fail(fmt::format("'{}' is {}. Write seconds, from 0.1 on.", key, node->text()));
}

void read_limits(const Node& root, Site& site) {
  if (const Node* time = root.find("time")) {
    if (!is_time(time->text()))
      time->fail(fmt::format("'{}' is no time limit. Write minutes, or H:MM:SS.", time->text()));
    site.options.push_back("--time=" + time->text());
  }
  const Node* memory = root.find("memory");
  if (!memory) return;
  site.memory_follows_spec = false;
  const std::string& size = memory->text();
  if (size == "default") return;
  if (size.empty() || !contains("MGT", size.substr(size.size() - 1)) ||
      !is_whole_number(size.substr(0, size.size() - 1))) {
    memory->fail(fmt::format(
        "'{}' is no size. Write one such as 16G, or `default` for what the cluster gives.", size));
  }
  site.options.push_back("--mem=" + size);
}

void read_further_options(const Node& root, Site& site) {
  for (const Node& item : root.items_of("options")) {
    const std::string name = split(item.text(), '=').front();
    if (!name.starts_with("--") || contains(name, " "))
      item.fail(fmt::format("write '{}' as one long option, such as --exclude=n7.", item.text()));
    for (const char* own : {"--array", "--job-name", "--output", "--error", "--wait", "--wrap",
                            "--test-only", "--clusters", "--cpus-per-task"}) {
      if (name == own) item.fail(fmt::format("warpmark cannot work with {}. Leave it out.", name));
    }
    if (name.starts_with("--mem-per-") || name == "--mem") site.memory_follows_spec = false;
    site.options.push_back(item.text());
  }
}

}  // namespace

Site load_site(const std::optional<fs::path>& file) {
  Site site;
  std::error_code absent;
  const fs::path users_own = user_setting("slurm.yaml");
  if (!file && !fs::exists(users_own, absent)) return site;
  site.file = file.value_or(users_own);
  const Node root = Node::load(site.file);
  spec::check_format(root);
  root.only({"format", "partition", "account", "qos", "constraint", "gres", "time", "memory",
             "cpus", "options", "setup", "modules", "submissions_per_task", "most_tasks",
             "running_tasks", "attempts", "poll_seconds", "patience_seconds"});
  for (const char* key : {"partition", "account", "qos", "constraint", "gres"}) {
    if (const Node* node = root.find(key))
      site.options.push_back(fmt::format("--{}={}", key, word_at(*node)));
  }
  read_limits(root, site);
  read_further_options(root, site);
  site.setup = root.texts_of("setup");
  for (const Node& module : root.items_of("modules"))
    site.setup.push_back("module load " + shell_word(word_at(module)));
  read_count(root, "cpus", site.cpus);
  read_count(root, "submissions_per_task", site.submissions_per_task);
  read_count(root, "most_tasks", site.most_tasks);
  read_count(root, "running_tasks", site.running_tasks);
  read_count(root, "attempts", site.attempts);
  read_seconds(root, "poll_seconds", site.poll_seconds);
  read_seconds(root, "patience_seconds", site.patience_seconds);
  return site;
}

}  // namespace warpmark::workers::slurm
