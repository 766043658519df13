#pragma once

// Heavy C++ headers are avoided, since this file is compiled with every submission.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#include "measured.hpp"
#include "outlet.hpp"

#if defined(__SANITIZE_ADDRESS__)
#define WARPMARK_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define WARPMARK_ADDRESS_SANITIZER
#endif
#endif

/// A harness calls a student's code on seeded inputs and reports the results. It never knows the
/// right values: warpmark compares its reports with those of the reference solution.
namespace warpmark {

/// Returns the value of an unwritten element. For floating-point types it is a signalling NaN,
/// which arithmetic changes, so a value computed from it can be told from an unwritten one.
template <class T>
T poison() {
  static_assert(std::is_trivially_copyable<T>::value, "arrays hold plain data");
  const uint32_t as_float = 0x7FA5A5A5;
  const uint64_t as_double = 0x7FF5A5A5A5A5A5A5;
  T value;
  if constexpr (std::is_same<T, float>::value) {
    std::memcpy(&value, &as_float, sizeof value);
  } else if constexpr (std::is_same<T, double>::value) {
    std::memcpy(&value, &as_double, sizeof value);
  } else {
    std::memset(static_cast<void*>(&value), std::is_same<T, bool>::value ? 1 : 0xA5, sizeof value);
  }
  return value;
}

/// An Array starts out poisoned, and has poisoned guard elements before and after it.
template <class T>
class Array {
 public:
#ifdef WARPMARK_ADDRESS_SANITIZER
  static constexpr size_t kGuard = 0;  // The sanitizer's own guards also give the line.
#else
  static constexpr size_t kGuard = 1024;
#endif

  explicit Array(size_t size)
      : block_(static_cast<T*>(std::malloc((size + 2 * kGuard) * sizeof(T)))),
        size_(size),
        guard_(next_guard()) {
    if (!block_) std::abort();
    const T unwritten = poison<T>();
    for (size_t i = 0; i < size + 2 * kGuard; ++i)
      std::memcpy(block_ + i, i < kGuard || i >= kGuard + size ? &guard_ : &unwritten, sizeof(T));
  }
  Array(const Array& other) : Array(other.size_) {
    std::memcpy(data(), other.data(), size_ * sizeof(T));
  }
  Array(Array&& other) noexcept : block_(other.block_), size_(other.size_), guard_(other.guard_) {
    other.block_ = nullptr;
  }
  Array& operator=(const Array&) = delete;
  ~Array() { std::free(block_); }

  T* data() { return block_ + kGuard; }
  const T* data() const { return block_ + kGuard; }
  size_t size() const { return size_; }
  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }

  /// Returns true if a guard was written, and sets `index` to the nearest such element.
  bool was_overrun(long long& index) const {
    const auto is_written = [&] { return std::memcmp(data() + index, &guard_, sizeof(T)) != 0; };
    for (long long distance = 0; distance < static_cast<long long>(kGuard); ++distance) {
      index = static_cast<long long>(size_) + distance;
      if (is_written()) return true;
      index = -1 - distance;
      if (is_written()) return true;
    }
    return false;
  }

 private:
  /// Guards differ between arrays, so that a copy from one's guard into another's is detected.
  static T next_guard() {
    static thread_local unsigned char count = 0;
    const unsigned char tag = std::is_same<T, bool>::value ? 1 : 0x80 + count++ % 32;
    T guard = poison<T>();
    std::memcpy(static_cast<void*>(&guard), &tag, 1);
    return guard;
  }

  T* block_;
  size_t size_;
  T guard_;
};

class Harness {
 public:
  struct Text {
    Text(const char* given) : text(given) {}
    template <class String, class = decltype(std::declval<const String&>().c_str())>
    Text(const String& given) : text(given.c_str()) {}
    const char* text;
  };

  Harness(int argc, char** argv) : words_(argv), word_count_(argc) {
    if (const char* seed = std::getenv("WARPMARK_SEED")) state_ = std::strtoull(seed, nullptr, 10);
  }

  /// Returns an argument of the test case. On the command line it is given as `name=value`.
  size_t argument(Text name) const { return std::strtoull(value_of(name.text), nullptr, 10); }
  double number(Text name) const { return std::strtod(value_of(name.text), nullptr); }

  /// The text is valid until the next call.
  const char* text(Text name) {
    const char* const value = value_of(name.text);
    std::snprintf(text_, sizeof text_, "%.*s", static_cast<int>(std::strcspn(value, "\n")), value);
    return text_;
  }

  /// The generator is SplitMix64, so that every compiler gives the same numbers.
  uint64_t random() {
    uint64_t x = state_ += 0x9E3779B97F4A7C15;
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
    return x ^ (x >> 31);
  }

  /// Integer ranges include both ends.
  template <class T>
  T between(std::common_type_t<T> low, std::common_type_t<T> high) {
    if constexpr (std::is_floating_point<T>::value) {
      const double share = static_cast<double>(random() >> 40) / (1 << 24);
      // `volatile` keeps compilers from fusing the product with the addition.
      const volatile double offset = share * (static_cast<double>(high) - static_cast<double>(low));
      return static_cast<T>(static_cast<double>(low) + offset);
    } else {
      const uint64_t count = static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1;
      return static_cast<T>(static_cast<uint64_t>(low) +
                            (count == 0 ? random() : random() % count));
    }
  }

  template <class T>
  Array<T> uniform(size_t size, std::common_type_t<T> low, std::common_type_t<T> high) {
    Array<T> array(size);
    for (T& element : array) element = between<T>(low, high);
    char number[24];
    std::snprintf(number, sizeof number, "%u", inputs_++);
    if (shows_inputs_) send_values("input.", number, array.data(), size);
    return array;
  }

  template <class T>
  Array<T> filled(size_t size, std::common_type_t<T> value) const {
    Array<T> array(size);
    for (T& element : array) element = value;
    return array;
  }

  template <class T>
  Array<T> poisoned(size_t size) const {
    return Array<T>(size);
  }

  /// Values under a name that was reported before are appended.
  template <class T>
  void report(Text name, const T* values, size_t count) const {
    static_assert(std::is_arithmetic<T>::value && sizeof(T) <= 8, "only numbers can be reported");
    if (prints_) return print(name.text, values, count);
    send_values("values.", name.text, values, count);
  }

  template <class T, class = std::enable_if_t<std::is_arithmetic<T>::value>>
  void report(Text name, T value) const {
    report(name, &value, 1);
  }

  template <class T>
  void report(Text name, const Array<T>& values) const {
    check_guards(name, values);
    report(name, values.data(), values.size());
  }

  template <class T>
  void check_guards(Text name, const Array<T>& values) const {
    long long index = 0;
    if (!values.was_overrun(index)) return;
    char message[400];
    std::snprintf(message, sizeof message,
                  "%.200s[%lld] was written, but the array's length is %zu", name.text, index,
                  values.size());
    fail(name, message);
  }

  /// Tells `validate` what an output holds before the student's code is called.
  template <class T>
  void show_initial(Text name, const Array<T>& values) const {
    if (shows_inputs_) send_values("initial.", name.text, values.data(), values.size());
  }

  /// Reports an error that the harness can detect without the reference solution.
  void fail(Text name, Text message) const {
    if (prints_) {
      std::printf("%s\n", message.text);
      return;
    }
    send("failure.", name.text, message.text, std::strlen(message.text));
    send("failure.", name.text, "\n", 1);
  }

 private:
  /// Reports the harness's construction and destruction, which reveals a call of exit().
  struct Lifetime {
    Lifetime() { send_report("harness", "(", 1); }
    Lifetime(const Lifetime& /*other*/) : Lifetime() {}
    Lifetime& operator=(const Lifetime&) = default;
    ~Lifetime() { send_report("harness", ")", 1); }
  };

  const char* value_of(const char* name) const {
    const size_t length = std::strlen(name);
    const auto is_named = [&](const char* word) {
      return std::strncmp(word, name, length) == 0 && word[length] == '=';
    };
    for (const char* at = std::getenv("WARPMARK_ARGUMENTS"); at; at = std::strchr(at, '\n')) {
      if (*at == '\n') ++at;
      if (is_named(at)) return at + length + 1;
    }
    for (int i = 1; i < word_count_; ++i) {
      if (is_named(words_[i])) return words_[i] + length + 1;
    }
    std::fprintf(stderr, "The harness needs the argument %s=VALUE.\n", name);
    std::exit(2);
  }

  static void send(const char* prefix, const char* name, const void* bytes, size_t count,
                   const char* head = "") {
    char whole_name[256];
    std::snprintf(whole_name, sizeof whole_name, "%s%.200s", prefix, name);
    if (send_report(whole_name, bytes, count, head)) return;
    std::perror("The harness cannot report");
    std::exit(2);
  }

  template <class T>
  static void send_values(const char* prefix, const char* name, const T* values, size_t count) {
    const char kind = std::is_floating_point<T>::value ? 'f' : std::is_signed<T>::value ? 'i' : 'u';
    const char type[] = {kind, static_cast<char>('0' + sizeof(T)), '\0'};
    send(prefix, name, values, count * sizeof(T), type);
  }

  template <class T>
  static void print(const char* name, const T* values, size_t count) {
    constexpr size_t kShown = 16;
    std::printf("%s:", name);
    for (size_t i = 0; i < count && i < kShown; ++i)
      std::printf(" %.9g", static_cast<double>(values[i]));
    if (count > kShown) std::printf(" ... (%zu in all)", count);
    std::printf("\n");
  }

  char** words_;
  int word_count_;
  uint64_t state_ = 0;
  unsigned inputs_ = 0;
  char text_[4096] = {};
  Lifetime lifetime_;
  bool shows_inputs_ = std::getenv("WARPMARK_SHOWS_INPUTS") != nullptr;
  /// Reports are printed when a user runs the program directly.
  bool prints_ =
      !std::getenv("WARPMARK_OUTLET") || std::getenv("WARPMARK_PRINTS_REPORTS") != nullptr;
};

}  // namespace warpmark
