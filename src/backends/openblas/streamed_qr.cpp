#include "backends/openblas/streamed_qr.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <limits>
#include <thread>
#include <vector>

#include "backends/threads/threads.h"
#include "platform/standard_arithmetic.h"

#ifdef __x86_64__
#define WEFT_VECTOR_CODE [[gnu::target("avx2,fma")]]
#else
#define WEFT_VECTOR_CODE
#endif

namespace weft::openblas {
namespace {

using runtime::Matrix;

bool has_vector_code() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

/// Two strips of this height fit the first cache.
constexpr int block_rows = 128;
/// With three vectors a row, twelve sums in registers.
constexpr int rows_at_once = 4;

/// A matrix is held as strips of columns, each stored by rows.
template <class T>
struct Row {
  using Vector [[gnu::vector_size(32)]] = T;
  static constexpr int lanes = 32 / sizeof(T);
  static constexpr int width = 3 * lanes;

  T& operator[](int column) { return reinterpret_cast<T*>(this)[column]; }
  T operator[](int column) const { return reinterpret_cast<const T*>(this)[column]; }
  /// GCC copies a whole struct through memory, in halves that a load then has to wait for.
  [[gnu::always_inline]] Row copy() const { return {a, b, c}; }
  [[gnu::always_inline]] void add(T factor, const Row& other) {
    a += factor * other.a;
    b += factor * other.b;
    c += factor * other.c;
  }
  [[gnu::always_inline]] void subtract(T factor, const Row& other) {
    a -= factor * other.a;
    b -= factor * other.b;
    c -= factor * other.c;
  }

  alignas(32) Vector a, b, c;
};

/// Reflection j of a panel is 1 in row j of the panel's part of R, and column j of `vectors` in the block.
template <class T>
struct Reflections {
  static constexpr int width = Row<T>::width;
  std::array<Row<T>, block_rows> vectors;
  std::array<T, width> scales;
  /// Of vector j with each earlier one.
  std::array<Row<T>, width> products;
};

/// The length of (top, column), or 0 if the column is zero. Rescales only if a square left the type's range.
template <class T>
T length_with(T top, const Row<T>* strip, int column, T squares) {
  using Limits = std::numeric_limits<T>;
  if (squares > Limits::min() / Limits::epsilon() && std::isfinite(squares + top * top)) {
    return std::sqrt(squares + top * top);
  }
  T largest = 0;
  for (int i = 0; i < block_rows; ++i) largest = std::max(largest, std::abs(strip[i][column]));
  if (largest == 0) return 0;
  largest = std::max(largest, std::abs(top));
  squares = (top / largest) * (top / largest);
  for (int i = 0; i < block_rows; ++i) squares += (strip[i][column] / largest) * (strip[i][column] / largest);
  return largest * std::sqrt(squares);
}

/// Makes the reflections that zero a strip into the triangle above it.
template <class T>
WEFT_VECTOR_CODE void factor(Row<T>* triangle, Row<T>* strip, Reflections<T>& h) {
  for (int j = 0; j < Row<T>::width; ++j) {
    std::array<T, 4> squares{};
    for (int i = 0; i < block_rows; i += 4) {
#pragma GCC unroll 4
      for (int k = 0; k < 4; ++k) squares[k] += strip[i + k][j] * strip[i + k][j];
    }
    const T top = triangle[j][j];
    const T length = length_with(top, strip, j, (squares[0] + squares[1]) + (squares[2] + squares[3]));
    // Below the least normal number a reflection would not be orthogonal.
    const bool reflects = length >= std::numeric_limits<T>::min();
    const T beta = reflects ? -std::copysign(length, top) : top;
    const T unit = reflects ? 1 / (top - beta) : 0;
    h.scales[j] = reflects ? (beta - top) / beta : 0;

    // Columns before j hold the earlier vectors, so one pass gives the products with those and with the rest.
    Row<T> even{};
    Row<T> odd{};
    for (int i = 0; i < block_rows; i += 2) {
      even.add(h.vectors[i][j] = strip[i][j] * unit, strip[i]);
      odd.add(h.vectors[i + 1][j] = strip[i + 1][j] * unit, strip[i + 1]);
    }
    even.add(1, odd);
    h.products[j] = even;
    Row<T> change{};
    for (int k = j + 1; k < Row<T>::width; ++k) change[k] = h.scales[j] * (triangle[j][k] + even[k]);
    triangle[j].subtract(1, change);
    triangle[j][j] = beta;
    for (int i = 0; i < block_rows; ++i) {
      strip[i].subtract(h.vectors[i][j], change);
      strip[i][j] = h.vectors[i][j];
    }
  }
}

/// Applies them to a later strip, and to the square of R above it.
template <class T>
WEFT_VECTOR_CODE void reflect(const Reflections<T>& h, Row<T>* square, Row<T>* strip) {
  constexpr int width = Row<T>::width;
  std::array<Row<T>, width> changes;
  for (int j = 0; j < width; j += rows_at_once) {
    std::array<Row<T>, rows_at_once> sums{};
    // The next strip and square arrive meanwhile. A prefetch past the end does no harm.
    const auto* next = reinterpret_cast<const char*>(strip + block_rows + j * block_rows / width);
#pragma GCC unroll 2
    for (int i = 0; i < block_rows; ++i) {
      __builtin_prefetch(next + i * (sizeof(Row<T>) * rows_at_once / width), 1, 2);
      const Row<T> row = strip[i].copy();
#pragma GCC unroll 4
      for (int k = 0; k < rows_at_once; ++k) sums[k].add(h.vectors[i][j + k], row);
    }
    for (int earlier = 0; earlier < j; ++earlier) {
#pragma GCC unroll 4
      for (int k = 0; k < rows_at_once; ++k) sums[k].subtract(h.products[j + k][earlier], changes[earlier]);
    }
#pragma GCC unroll 4
    for (int k = 0; k < rows_at_once; ++k) {
      sums[k].add(1, square[j + k]);
#pragma GCC unroll 4
      for (int e = 0; e < k; ++e) sums[k].subtract(h.products[j + k][j + e], changes[j + e]);
      const T scale = h.scales[j + k];
      changes[j + k] = {scale * sums[k].a, scale * sums[k].b, scale * sums[k].c};
      square[j + k].subtract(1, changes[j + k]);
    }
  }
  for (int i = 0; i < block_rows; i += rows_at_once) {
    __builtin_prefetch(reinterpret_cast<char*>(square + width) + i * (sizeof(changes) / block_rows));
    std::array<Row<T>, rows_at_once> rows;
#pragma GCC unroll 4
    for (int k = 0; k < rows_at_once; ++k) rows[k] = strip[i + k].copy();
#pragma GCC unroll 24
    for (int j = 0; j < width; ++j) {
      const Row<T> change = changes[j].copy();
#pragma GCC unroll 4
      for (int k = 0; k < rows_at_once; ++k) rows[k].subtract(h.vectors[i + k][j], change);
    }
#pragma GCC unroll 4
    for (int k = 0; k < rows_at_once; ++k) strip[i + k] = rows[k].copy();
  }
}

/// Folds rows of `a` into a triangle. Each thread takes the next block, and follows the one before it
/// across the panels.
template <class T>
class Folding {
 public:
  explicit Folding(const Matrix& a)
      : a_(a),
        panels_((a.columns + width - 1) / width),
        threads_(static_cast<int>(std::min<std::int64_t>(cpu::thread_count(), panels_))),
        squares_(panels_ * (panels_ + 1) / 2 * width),
        blocks_(threads_ * panels_ * block_rows) {}

  /// Writes the R of rows [first, last) into `out`, from row `place`.
  void run(std::int64_t first, std::int64_t last, const Matrix& out, std::int64_t place) {
    std::ranges::fill(squares_, Row<T>{});
    std::vector<std::atomic<std::int64_t>> blocks_past(panels_);
    std::atomic<std::int64_t> next = 0;
    std::atomic<std::int64_t> workers = 0;
    cpu::run_on_threads(threads_, [&] {
      const platform::StandardArithmetic arithmetic;
      Row<T>* const block = &blocks_[workers++ * panels_ * block_rows];
      Reflections<T> h;
      for (std::int64_t b = 0; first + (b = next++) * block_rows < last;) {
        load(first + b * block_rows, last, block);
        for (std::int64_t p = 0; p < panels_; ++p) {
          while (blocks_past[p].load(std::memory_order_acquire) != b) std::this_thread::yield();
          factor(square(p, p), block + p * block_rows, h);
          for (auto s = p + 1; s < panels_; ++s) reflect(h, square(p, s), block + s * block_rows);
          blocks_past[p].store(b + 1, std::memory_order_release);
        }
      }
    });
    for (std::int64_t j = 0; j < a_.columns; ++j) {
      T* column = out.data<T>() + j * out.rows + place;
      for (std::int64_t i = 0; i < a_.columns; ++i) {
        column[i] = i <= j ? square(i / width, j / width)[i % width][j % width] : 0;
      }
    }
  }

 private:
  static constexpr int width = Row<T>::width;

  Row<T>* square(std::int64_t panel, std::int64_t strip) {
    return &squares_[(panel * (2 * panels_ - panel - 1) / 2 + strip) * width];
  }

  /// Pads with zeros.
  void load(std::int64_t first, std::int64_t last, Row<T>* block) const {
    const std::int64_t count = std::min<std::int64_t>(block_rows, last - first);
    const std::int64_t step = a_.rows;
    for (std::int64_t p = 0; p < panels_; ++p) {
      Row<T>* strip = block + p * block_rows;
      const T* corner = a_.data<T>() + p * width * step + first;
      const auto columns = static_cast<int>(std::min<std::int64_t>(width, a_.columns - p * width));
      if (count < block_rows || columns < width) std::fill_n(strip, block_rows, Row<T>{});
      // Across the columns, so that their cache misses overlap.
      for (std::int64_t i = 0; i < count; ++i) {
        for (int j = 0; j < columns; ++j) strip[i][j] = corner[j * step + i];
      }
    }
  }

  const Matrix& a_;
  std::int64_t panels_;
  int threads_;
  /// The upper squares of R, by rows.
  std::vector<Row<T>> squares_;
  std::vector<Row<T>> blocks_;
};

/// Each block rounds R once more, so a very tall matrix goes in groups, whose triangles are stacked.
template <class T>
Matrix triangle_of(const Matrix& a) {
  const std::int64_t group = std::max<std::int64_t>(32 * block_rows, 16 * a.columns);
  const std::int64_t groups = (a.rows + group - 1) / group;
  Matrix stacked(a.device(), a.type, groups * a.columns, a.columns);
  Folding<T> folding(a);
  for (std::int64_t g = 0; g < groups; ++g) {
    folding.run(g * group, std::min(a.rows, (g + 1) * group), stacked, g * a.columns);
  }
  return groups == 1 ? stacked : triangle_of<T>(stacked);
}

}  // namespace

bool is_worth_streaming(DType type, std::int64_t rows, std::int64_t columns) {
  // Fewer columns would leave most of a strip empty. With fewer rows, LAPACK does a third less work.
  constexpr std::int64_t least_columns = 24;
  return !is_complex(type) && columns >= least_columns && rows >= 2 * columns && has_vector_code();
}

Matrix streamed_triangle(const Matrix& a) {
  return a.type == f32 ? triangle_of<float>(a) : triangle_of<double>(a);
}

}  // namespace weft::openblas
