#include "replay.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <numeric>

#include "gpu/trace/seeded.hpp"
#include "log.hpp"
#include "stage.hpp"
#include "support/random.hpp"

// Hardware does not tell which arrays a kernel reads and writes, or as which type. Each guess is
// tried on the first elements, and the best one is then run on all.
namespace warpmark::preload {
namespace {

using trace::Effect;
using trace::ElementType;

constexpr uint64_t kTrialElements = uint64_t{1} << 15;
constexpr size_t kMostArrays = 4;
constexpr int kWarmUps = 8;
constexpr int kBatches = 7;
constexpr int kLaunchesInABatch = 5;

struct Guess {
  const Stage::Array* source = nullptr;
  const Stage::Array* target = nullptr;
  ElementType type = ElementType::None;
};

template <class Work>
auto with_type(ElementType type, Work work) {
  if (type == ElementType::Float) return work(float{});
  if (type == ElementType::Int32) return work(int32_t{});
  return type == ElementType::Int64 ? work(int64_t{}) : work(double{});
}

enum Fit { kChangesNothing, kFills, kChanges, kCopies, kScales };

Fit fit_of(const Effect& effect) {
  const auto has = [&](auto is_wanted) {
    return std::ranges::any_of(effect.runs, is_wanted, &Effect::Run::power);
  };
  const bool garbles = has([](int power) { return power == Effect::kOther; });
  // Arithmetic on doubles can look like a multiplication of one of their halves.
  const bool is_credible =
      effect.type == ElementType::Double ||
      (!garbles && (effect.runs.size() == 1 || has([](int power) { return power == 1; })));
  if (is_credible && has([](int power) { return power > 0 || power == Effect::kRounded; }))
    return kScales;
  if (has([](int power) { return power == 0; })) return kCopies;
  return has([](int power) { return power != Effect::kUntouched; }) ? kChanges : kChangesNothing;
}

class Replay {
 public:
  Replay(size_t number, Stage& stage, const Staging& staging)
      : number_(number), stage_(stage), staging_(staging) {}

  void run() {
    uint64_t elements = kTrialElements;
    find_best_guess(elements);
    if (fit_ == kChangesNothing && !is_all(best_, elements)) find_best_guess(elements = UINT64_MAX);
    if (fit_ <= kFills) {
      return write({.kind = Record::Effect,
                    .values = {number_, 0, 0, 0, fit_ == kFills ? best_.target->address : 0}});
    }
    if (fit_ > kChanges && !is_all(best_, elements))
      effect_ = try_guess(best_, elements = UINT64_MAX);
    write({.kind = Record::Effect,
           .values = {number_, static_cast<uint64_t>(best_.type),
                      static_cast<uint64_t>(effect_.element_bytes), best_.source->address,
                      best_.target->address, effect_.scattered || !is_all(best_, elements)}},
          bytes_of(effect_.runs));
    if (orders().times_replays && fit_ == kScales)
      with_type(best_.type, [&](auto zero) { time<decltype(zero)>(); });
  }

 private:
  static bool is_all(const Guess& guess, uint64_t elements) {
    return !guess.target || with_type(guess.type, [&](auto zero) {
      return guess.target->bytes() / sizeof zero <= elements;
    });
  }

  std::vector<Guess> guesses_as(ElementType type) const {
    std::span<const Stage::Array> arrays = stage_.arrays();
    arrays = arrays.first(std::min(arrays.size(), kMostArrays));
    std::vector<Guess> guesses;
    for (const bool in_place : {true, false}) {
      for (const Stage::Array& source : arrays) {
        for (const Stage::Array& target : arrays) {
          // Small arrays, such as counters and tables, keep their contents.
          if ((&source == &target) == in_place && source.bytes() == target.bytes() &&
              2 * target.bytes() >= std::min(arrays.front().bytes(), orders().expected_bytes))
            guesses.push_back({&source, &target, type});
        }
      }
    }
    return guesses;
  }

  void find_best_guess(uint64_t elements) {
    // Small integers look alike at either width, so the array's size decides.
    const bool is_narrow = stage_.arrays().front().bytes() < orders().expected_bytes;
    for (const ElementType type : {ElementType::Double, ElementType::Float,
                                   is_narrow ? ElementType::Int32 : ElementType::Int64}) {
      for (const Guess& guess : guesses_as(type)) {
        Effect effect = try_guess(guess, elements);
        Fit fit = fit_of(effect);
        if (fit == kChanges && fit_ < kChanges && !depends_on_source(guess, elements, effect))
          fit = kFills;
        if (best_.target && fit <= fit_) continue;
        best_ = guess;
        fit_ = fit;
        effect_ = std::move(effect);
        if (fit_ == kScales) return;
      }
      if (fit_ == kChangesNothing && !effect_.runs.empty()) return;
    }
  }

  /// A kernel that only fills an array writes the same values under a different seed.
  bool depends_on_source(const Guess& guess, uint64_t elements, const Effect& first) {
    const auto written = [](const Effect& effect) {
      const auto run = std::ranges::find(effect.runs, Effect::kOther, &Effect::Run::power);
      return run == effect.runs.end() ? 0 : run->after;
    };
    ++draws_;
    const bool differs = written(try_guess(guess, elements)) != written(first);
    --draws_;
    return differs;
  }

  template <class T>
  trace::SeededArray<T> seed(const Guess& guess, uint64_t count) const {
    const trace::SeededArray<T> data{scramble(orders().seed + draws_), orders().replay_factor,
                                     guess.source == guess.target};
    stage_.reset_arrays();
    staging_.fill<T>(guess.source->copy, count, [&](uint64_t i) { return data.before(i); });
    if (!data.in_place)
      staging_.fill<T>(guess.target->copy, count, [&](uint64_t) { return data.held({}); });
    return data;
  }

  Effect try_guess(const Guess& guess, uint64_t elements) const {
    return with_type(guess.type, [&]<class T>(T) {
      const uint64_t count = std::min(guess.target->bytes() / sizeof(T), elements);
      const trace::SeededArray<T> data = seed<T>(guess, count);
      stage_.launch();
      Stage::wait();
      Effect effect{guess.type, sizeof(T)};
      staging_.read<T>(guess.target->copy, count, [&](std::span<const T> piece, uint64_t first) {
        data.classify(piece, first, effect.runs);
      });
      effect.scattered = effect.runs.size() > trace::kMostEffectRuns;
      return effect;
    });
  }

  template <class T>
  bool is_right_after(const trace::SeededArray<T>& data, int launches) const {
    const double factor = std::pow(data.factor, data.in_place ? launches : 1);
    const double tolerance = 2.0 * launches * std::numeric_limits<T>::epsilon();
    bool is_right = !effect_.scattered;
    auto run = effect_.runs.begin();
    staging_.read<T>(best_.target->copy, effect_.runs.back().end,
                     [&](std::span<const T> piece, uint64_t first) {
                       for (uint64_t i = first; i < first + piece.size(); ++i) {
                         if (i == run->end) ++run;
                         const T before = data.before(i);
                         const double expected = run->power == Effect::kUntouched
                                                     ? static_cast<double>(data.held(before))
                                                     : static_cast<double>(before) * factor;
                         is_right &= std::abs(static_cast<double>(piece[i - first]) - expected) <=
                                     tolerance * std::abs(expected);
                       }
                     });
    return is_right;
  }

  template <class T>
  void time() {
    ++draws_;
    const trace::SeededArray<T> data = seed<T>(best_, best_.target->bytes() / sizeof(T));
    std::array<CUevent, kBatches + 1> marks{};
    for (CUevent& mark : marks) must(cuEventCreate(&mark, CU_EVENT_DEFAULT));
    for (size_t i = 0; i < marks.size(); ++i) {
      for (int launch = 0; launch < (i == 0 ? kWarmUps : kLaunchesInABatch); ++launch)
        stage_.launch();
      must(cuEventRecord(marks.at(i), nullptr));
    }
    must(cuEventSynchronize(marks.back()));
    std::vector<double> seconds;
    for (size_t i = 1; i < marks.size(); ++i) {
      float milliseconds = 0;
      must(cuEventElapsedTime(&milliseconds, marks.at(i - 1), marks.at(i)));
      seconds.push_back(milliseconds / 1e3 / kLaunchesInABatch);
    }
    write({.kind = Record::Timed,
           .values = {number_, is_right_after(data, kWarmUps + kBatches * kLaunchesInABatch)}},
          bytes_of(seconds));
  }

  size_t number_;
  Stage& stage_;
  const Staging& staging_;
  uint64_t draws_ = 0;
  Guess best_;
  Fit fit_ = kChangesNothing;
  Effect effect_;
};

class Silence {
 public:
  Silence() {
    std::fflush(nullptr);
    const int nowhere = open("/dev/null", O_WRONLY);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
      saved_.at(stream) = dup(stream);
      dup2(nowhere, stream);
    }
    close(nowhere);
  }
  ~Silence() {
    std::fflush(nullptr);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
      dup2(saved_.at(stream), stream);
      close(saved_.at(stream));
    }
  }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;

 private:
  std::array<int, STDERR_FILENO + 1> saved_{};
};

}  // namespace

bool replay_launches(Kernels& kernels, Memory& memory) {
  const Silence silence;
  memory.keep_arguments();
  // The most frequent launches go first, since a checking kernel may fault on seeded data.
  std::vector<size_t> order(kernels.all.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](size_t number) { return kernels.all[number].launches == 0; });
  std::ranges::stable_sort(order, std::greater{},
                           [&](size_t number) { return kernels.all[number].launches; });
  order.resize(std::min(order.size(), trace::kMostReplays));
  for (const size_t number : order) {
    kernels.all[number].launches = 0;
    try {
      Stage stage;
      stage.set_up(kernels.all[number], memory);
      Replay(number, stage, Staging()).run();
    } catch (const Refused& refusal) {
      if (refusal.is_final) return false;
    }
  }
  return cuCtxSynchronize() == CUDA_SUCCESS;
}

}  // namespace warpmark::preload
