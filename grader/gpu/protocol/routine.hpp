#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

/// The stand-ins for cuBLAS, cuFFT and cuRAND put each call as one of a few routines on strided
/// arrays.
namespace warpmark::protocol {

enum class Element : uint8_t {
  Half,
  BrainFloat,
  Single,
  Double,
  Complex,
  DoubleComplex,
  Int8,
  Int32,
  Byte
};

constexpr uint64_t bytes_of(Element element) {
  constexpr std::array<uint64_t, 9> kBytes{2, 2, 4, 8, 8, 16, 1, 4, 1};
  return static_cast<size_t>(element) < kBytes.size() ? kBytes[static_cast<size_t>(element)] : 1;
}
constexpr bool is_complex(Element element) {
  return element == Element::Complex || element == Element::DoubleComplex;
}

struct Array {
  /// Only one triangle of a matrix may be stored. The other is then zero, or its mirror image.
  enum Triangle : uint8_t { Both, Lower, Upper };
  enum Rest : uint8_t { Zeros, ZerosAndUnitDiagonal, Mirrored, MirroredAndConjugated };

  /// The name is the parameter's in the library's manual. An array without one is not used.
  std::array<char, 8> name{};
  uint64_t address = 0;
  /// The axes of a matrix are its rows and its columns. Steps count elements, and may be negative.
  std::array<int64_t, 3> counts{1, 1, 1};
  std::array<int64_t, 3> steps{};
  int64_t batch_step = 0;
  Element element = Element::Single;
  Triangle triangle = Both;
  Rest rest = Zeros;
  uint8_t is_conjugated = 0;
  /// The address leads to one pointer for each batch.
  uint8_t is_listed = 0;

  bool is_used() const { return name[0] != '\0'; }
  Array transposed() const {
    Array other = *this;
    std::swap(other.counts[0], other.counts[1]);
    std::swap(other.steps[0], other.steps[1]);
    if (triangle != Both) other.triangle = triangle == Lower ? Upper : Lower;
    return other;
  }
};

/// A scalar lies in device memory if `place` is used.
struct Scalar {
  double real = 0;
  double imaginary = 0;
  Array place;
};

struct Routine {
  enum Library : uint8_t { Blas, Fft, Rand };
  enum Kind : uint8_t {
    Product,   // d = activation(alpha a b + beta c + bias)
    Sum,       // d = alpha a + beta c
    Scaling,   // d = a b, element by element
    Solution,  // a d = alpha c, for a triangular a
    Rotation,  // (c, d) = (alpha c + beta d, alpha d - beta c)
    Exchange,  // (c, d) = (d, c)
    Dot,       // These five give one number, in d or else in the reply.
    Length,
    SumOfSizes,
    PlaceOfLargest,
    PlaceOfSmallest,
    Forward,  // These are Fourier transforms of a into d, of which one may be real.
    Backward,
    Delivery,  // d = the bytes that follow the routine
  };
  /// Tensor cores may take a product's factors in a narrower format than they are stored in.
  enum Factors : uint8_t { AsStored, Tf32, Halves, BrainFloats };
  enum Activation : uint8_t { Identity, Relu, Gelu };

  std::array<char, 48> name{};
  Library library = Blas;
  Kind kind = Product;
  Factors factors = AsStored;
  Activation activation = Identity;
  int64_t batches = 1;
  Scalar alpha{1};
  Scalar beta;
  Array a;
  Array b;
  Array c;
  Array d;
  Array bias;

  bool gives_number() const { return kind >= Dot && kind <= PlaceOfSmallest; }
};

}  // namespace warpmark::protocol
