#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "gpu/trace/profile.hpp"

/// Marking yields these types, and reports are made from them alone.
namespace warpmark::result {

/// A student's page shows these in place of the texts that hold the instructor's paths and seed.
struct StudentView {
  std::string reproduce;
  std::string run;
  /// This is set if the message describes the machine that did the marking.
  bool hides_message = false;
};

struct Picture {
  std::string file;
  std::string media_type;
  std::string bytes;
};

struct Finding {
  std::string code;
  std::string message;
  std::string file;
  int line = 0;
  std::string expected;
  std::string observed;
  std::string hint;
  /// These credits are lost, or held back if the finding is undecided.
  double credits = 0;
  std::string source;
  /// `reproduce` is the command that repeats the check; `run` runs the program on the failing case.
  std::string reproduce;
  std::string run;
  /// A note that is only a consequence of another finding names that finding's code here.
  std::string follows_from;
  /// The second location is a race's other access, or where a barrier's other threads went.
  std::string other_file;
  int other_line = 0;
  std::string other_source;
  /// The lost credits belong to these items. A program's faults have none.
  std::vector<std::string> items;
  /// If only a hidden case shows the finding, the student reads this text in its place.
  std::string in_hidden_case;
  StudentView for_student;
  /// The map's lines show where a matrix is wrong. A picture's `file` is its caption.
  std::vector<std::string> map;
  std::vector<Picture> pictures;
};

enum class Status { Passed, Failed, Review, NotRun };
const char* name_of(Status status);
inline bool is_decided(Status status) {
  return status == Status::Passed || status == Status::Failed;
}

/// An item is one value or file that earns credits by itself.
struct Item {
  std::string id;
  Status status = Status::Passed;
  double score = 0;
  double max_score = 0;
  /// `remark` shows how the answer was understood, and `why` is the student's own explanation.
  std::string remark;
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
    /// The limit is the machine's maximum for this curve, or 0 if there is none.
    double limit = 0;
    std::string limit_label;
  };
  std::string title;
  std::string provenance;
  std::string x_label;
  std::string y_label;
  bool logarithmic = false;
  std::vector<Curve> curves;
};

struct Timeline {
  enum Lane { Timers, Waits, Copies, Kernels, Ranges, InnerRanges };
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

/// A Figure is the speed of a right program in one case.
struct Figure {
  /// This is the id of the item that the figure earns credits for.
  std::string id;
  double seconds = 0;
  /// The ratio to the reference's time and the rate, in base units, are 0 where they are unknown.
  double ratio = 0;
  double rate = 0;
  /// The device is a real one if the figure is measured, and else the modelled one.
  bool is_measured = false;
  std::string device;
  std::string text;
};

struct Part {
  std::string id;
  std::string title;
  double max_score = 0;
  /// Findings cost credits, reviews wait for a person, and notes hold advice and consequences.
  std::vector<Finding> findings;
  std::vector<Finding> reviews;
  std::vector<Finding> not_run;
  std::vector<Finding> notes;
  std::vector<Item> items;
  std::vector<Chart> charts;
  std::vector<Picture> pictures;
  Timeline timeline;
  std::vector<Figure> figures;
  /// This is the largest share of its tolerance that an accepted value used. It is negative if no
  /// value was compared with a tolerance.
  double tolerance_used = -1;

  Status status() const;
  /// score() counts the certain credits, and pending() those that undecided findings may add.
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
  /// A self-check has no keys and no reference solution, so reports do not show its credits.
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
  /// This is an index into RunResult::profiles.
  size_t profile = 0;
  /// The time is measured if a real GPU ran the launch, and else comes from the profile.
  double seconds = 0;
  /// A call of a library such as cuBLAS has no grid that is known.
  bool is_routine = false;
};

/// The machine's peak rates are in bytes and floating-point operations per second.
struct Roof {
  double bandwidth = 0;
  double single_flops = 0;
  double double_flops = 0;
};

/// Sums the NVTX ranges of one name.
struct NamedRange {
  std::string name;
  uint64_t count = 0;
  double host_seconds = 0;
  /// The kernels, copies and fills that were queued within the ranges took this long.
  double device_seconds = 0;
};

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
  std::map<trace::SourceLine, std::string> sources;
  /// `card` names the real GPU, if one ran the program; `machine` then only simulated it too.
  std::string card;
  /// The energy is 0 if the card does not report it.
  double joules = 0;
  /// Both are empty unless the program marks ranges.
  std::vector<NamedRange> ranges;
  Timeline timeline;

  Status status() const;
};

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
