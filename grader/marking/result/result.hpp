#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "gpu/trace/profile.hpp"

/// What marking yields. Reports are made from this alone.
namespace warpmark::result {

/// A student's page shows these in place of the texts that hold the instructor's paths and seed.
struct StudentView {
  std::string reproduce;
  std::string run;
  /// The message describes the machine that did the marking.
  bool hides_message = false;
};

struct Finding {
  std::string code;
  std::string message;
  std::string file;
  int line = 0;
  std::string expected;
  std::string observed;
  std::string hint;
  /// What it costs; for a matter that is undecided, what is held back.
  double credits = 0;
  /// The text of the student's line.
  std::string source;
  /// The command that shows the finding again, and one that runs the program on that case.
  std::string reproduce;
  std::string run;
  /// In a note that costs nothing because it follows from a finding: that finding's code.
  std::string follows_from;
  /// A second place: the other access of a race, or where the other threads of a barrier went.
  std::string other_file;
  int other_line = 0;
  std::string other_source;
  /// The items whose credits these are; none for a program's faults.
  std::vector<std::string> items;
  /// If only a hidden case shows it: what its student reads in place of the message and evidence.
  std::string in_hidden_case;
  StudentView for_student;
};

enum class Status { Passed, Failed, Review, NotRun };
const char* name_of(Status status);
inline bool is_decided(Status status) {
  return status == Status::Passed || status == Status::Failed;
}

/// One value or file that earns credits by itself.
struct Item {
  std::string id;
  Status status = Status::Passed;
  double score = 0;
  double max_score = 0;
  /// How it was understood.
  std::string remark;
  /// The student's own words on it.
  std::string why;
};

struct Chart {
  struct Point {
    double x = 0;
    double y = 0;
    bool extrapolated = false;
  };
  struct Curve {
    std::string label;
    std::vector<Point> points;
    /// The machine's limit for it; 0 if there is none.
    double limit = 0;
    std::string limit_label;
  };
  std::string title;
  /// Whether the data was measured or simulated.
  std::string provenance;
  std::string x_label;
  std::string y_label;
  bool logarithmic = false;
  std::vector<Curve> curves;
};

/// A picture that the student handed in.
struct Picture {
  std::string file;
  std::string media_type;
  std::string bytes;
};

struct Timeline {
  enum Lane { Timers, Waits, Copies, Kernels };
  struct Span {
    Lane lane = Timers;
    std::string label;
    double start = 0;
    double end = 0;
    bool faulty = false;
  };
  std::string caption;
  std::vector<Span> spans;
};

struct Part {
  std::string id;
  std::string title;
  double max_score = 0;
  /// The causes that cost credits.
  std::vector<Finding> findings;
  /// What a person must decide, and what could not be run.
  std::vector<Finding> reviews;
  std::vector<Finding> not_run;
  /// Advice and consequences.
  std::vector<Finding> notes;
  std::vector<Item> items;
  std::vector<Chart> charts;
  std::vector<Picture> pictures;
  Timeline timeline;

  Status status() const;
  /// The credits that are certain, and those that the undecided matters may add.
  double score() const;
  double pending() const;
};

struct Result {
  std::string assignment;
  std::string title;
  std::string submission;
  bool quick = false;
  uint64_t seed = 0;
  std::vector<Part> parts;
  /// Made without keys and reference solution. Its credits mean nothing, and no report shows them.
  bool is_self_check = false;

  Status status() const;
  double score() const;
  double max_score() const;
  double pending() const;
};

struct Launch {
  std::string kernel;
  std::array<uint32_t, 3> grid{};
  std::array<uint32_t, 3> block{};
  /// Index into RunResult::profiles.
  size_t profile = 0;
  /// Measured on a real GPU, and else the profile's.
  double seconds = 0;
};

/// A machine's peaks, in bytes and floating-point operations a second.
struct Roof {
  double bandwidth = 0;
  double single_flops = 0;
  double double_flops = 0;
};

/// Of one program run outside any assignment.
struct RunResult {
  std::string program;
  std::string machine;
  Roof roof;
  int exit_status = 0;
  std::vector<Finding> findings;
  std::vector<Finding> not_run;
  std::vector<Finding> notes;
  std::vector<Launch> launches;
  std::vector<trace::Profile> profiles;
  /// The text of each line in the profiles.
  std::map<trace::SourceLine, std::string> sources;
  /// The real GPU that ran it, if one did; `machine` then only simulated it too.
  std::string card;
  /// 0 where the card does not tell.
  double joules = 0;

  Status status() const;
};

/// One step of a worked solution.
struct Solution {
  std::string id;
  std::string title;
  std::vector<std::string> steps;
  std::string answer;
};

struct SolvedPart {
  std::string id;
  std::string title;
  std::vector<Solution> solutions;
};

}  // namespace warpmark::result
