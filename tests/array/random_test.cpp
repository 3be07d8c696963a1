// Seeded random array programs: against a plain host model, across devices, and fused against unfused.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "support/arrays.h"
#include "support/environment.h"

namespace weft::test {
namespace {

/// A kernel costs an OpenCL or CUDA compiler far more than it costs the CPU's.
int seed_count(int usual) {
  const std::string id = Device::current().id();
  return usual * (full_run() ? 30 : 1) / (id == "cpu" || id == "reference" ? 1 : 10);
}

class Dice {
 public:
  explicit Dice(int seed) : random_(static_cast<unsigned>(seed)) {}
  std::int64_t below(std::int64_t limit) {
    return static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(limit));
  }
  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(std::ssize(choices))];
  }

 private:
  std::mt19937_64 random_;
};

/// An array, and what it must hold.
struct Modelled {
  Array array;
  Shape shape;
  std::vector<std::int64_t> data;

  [[nodiscard]] std::size_t offset(const Shape& at) const {
    std::int64_t position = 0;
    for (std::size_t k = shape.size(); k-- > 0;) position = position * shape[k] + (shape[k] == 1 ? 0 : at[k]);
    return static_cast<std::size_t>(position);
  }
};

void for_each_index(const Shape& shape, const std::function<void(const Shape&)>& f) {
  const std::int64_t count = std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
  for (std::int64_t position = 0; position < count; ++position) {
    Shape at;
    for (std::int64_t rest = position; const std::int64_t extent : shape) {
      at.push_back(rest % extent);
      rest /= extent;
    }
    f(at);
  }
}

Modelled model(const Array& array, const Shape& shape,
               const std::function<std::int64_t(const Shape&)>& element) {
  Modelled result{array, shape, {}};
  for_each_index(shape, [&](const Shape& at) { result.data.push_back(element(at)); });
  return result;
}

/// Random subscripts that keep every axis, and the positions that they name.
struct Choice {
  Choice(Dice& dice, const Shape& whole) {
    for (const std::int64_t extent : whole) {
      std::vector<std::int64_t>& taken = positions.emplace_back();
      const std::int64_t kind = extent == 0 ? 0 : dice.below(4);
      if (kind <= 1) {
        const std::int64_t step = kind == 0 ? 1 : dice.among({-2, -1, 1, 3});
        const std::int64_t first = kind == 0 ? 0 : dice.below(extent);
        const std::int64_t last = kind == 0 ? extent : step > 0 ? extent - dice.below(2) : dice.below(2) - 1;
        for (std::int64_t k = first; step > 0 ? k < last : k > last; k += step) taken.push_back(k);
        subscripts.push_back(kind == 0 ? Subscript(all) : range(first, last, step));
      } else if (kind == 2) {
        taken.resize(static_cast<std::size_t>(dice.below(extent + 2)));
        std::ranges::generate(taken, [&] { return dice.below(extent); });
        subscripts.emplace_back(from_host(taken));
      } else {
        const std::int64_t period = 1 + dice.below(3);
        for (std::int64_t k = 1; k < extent && period > 1; k += period) taken.push_back(k);
        subscripts.emplace_back(iota(extent) % period == 1);
      }
      shape.push_back(std::ssize(taken));
    }
  }

  [[nodiscard]] Shape source(Shape at) const {
    for (std::size_t k = 0; k < at.size(); ++k) at[k] = positions[k][static_cast<std::size_t>(at[k])];
    return at;
  }

  std::vector<Subscript> subscripts;
  std::vector<std::vector<std::int64_t>> positions;
  Shape shape;
};

/// Derives a new array from `a`, or changes `a`. All have three axes.
Modelled step(Dice& dice, Modelled& a) {
  const auto axis = static_cast<std::size_t>(dice.below(3));
  const Choice choice(dice, a.shape);
  switch (dice.below(7)) {
    case 0:
      return model(a.array(choice.subscripts), choice.shape,
                   [&](const Shape& at) { return a.data[a.offset(choice.source(at))]; });
    case 1:
      return model(permute(a.array, {1, 2, 0}), {a.shape[1], a.shape[2], a.shape[0]},
                   [&](const Shape& at) { return a.data[a.offset({at[2], at[0], at[1]})]; });
    case 2: {
      const Shape shape{a.shape[2], a.shape[1], a.shape[0]};
      return {reshape(a.array, shape), shape, a.data};
    }
    case 3: {
      const Array total = sum(a.array, {static_cast<int>(axis)});
      return model((a.array + total) % 1000, a.shape, [&](Shape at) {
        std::int64_t x = a.data[a.offset(at)];
        for (at[axis] = 0; at[axis] < a.shape[axis]; ++at[axis]) x += a.data[a.offset(at)];
        return x % 1000;
      });
    }
    case 4: {
      Shape shape = a.shape;
      shape[axis] *= 2;
      return model(concatenate({a.array, -a.array}, static_cast<int>(axis)), shape, [&](Shape at) {
        const bool second = at[axis] >= a.shape[axis];
        at[axis] %= a.shape[axis];
        return a.data[a.offset(at)] * (second ? -1 : 1);
      });
    }
    case 5:
      a.array(a.array % 3 == 0) = 7;
      std::ranges::replace_if(a.data, [](std::int64_t x) { return x % 3 == 0; }, 7);
      return a;
    default: {
      // Each entry gets its own number, so the order of repeated writes shows.
      const std::vector<std::int64_t> old = a.data;
      std::int64_t number = 0;
      for_each_index(choice.shape, [&](const Shape& at) {
        const std::size_t position = a.offset(choice.source(at));
        a.data[position] = old[position] + number++;
      });
      a.array(choice.subscripts) += reshape(iota(number), choice.shape);
      return a;
    }
  }
}

/// Runs a program from `start`, and returns every array that it made.
std::vector<Modelled> run_program(int seed, const std::function<Array(const Array&)>& start) {
  Dice dice(seed);
  const Shape shape{dice.among({1, 2, 5, 9, 17}), dice.among({1, 3, 4}), dice.among({0, 1, 1, 2, 2, 3})};
  Modelled first = model({}, shape, [&](const Shape&) { return dice.below(100); });
  first.array = start(from_host(first.data, shape));
  std::vector<Modelled> arrays{first};
  for (int k = 0; k < 6; ++k) {
    Modelled next = step(dice, arrays[static_cast<std::size_t>(dice.below(std::ssize(arrays)))]);
    if (dice.below(2) == 0) arrays.push_back(next);
  }
  return arrays;
}

TEST(RandomPrograms, ViewsAndAssignmentsMatchAHostModel) {
  for (int seed = 0; seed < seed_count(30); ++seed) {
    for (const Modelled& a : run_program(seed, [](const Array& x) { return x; })) {
      ASSERT_EQ(a.array.shape(), a.shape) << "seed " << seed;
      ASSERT_EQ(a.array.to_vector<std::int64_t>(), a.data) << "seed " << seed;
    }
  }
}

TEST(RandomPrograms, ViewsAndAssignmentsMatchAHostModelInsideArrayfun) {
  for (int seed = 0; seed < seed_count(30); ++seed) {
    const auto mismatches = [&](const Array& zero) {
      Array count = zero;
      for (const Modelled& a : run_program(seed, [&](const Array& x) { return x + zero; })) {
        count += sum(a.array != from_host(a.data, a.shape)) + abs(numel(a.array) - std::ssize(a.data));
      }
      return count;
    };
    ASSERT_EQ(values(arrayfun(mismatches, vector_of({0L, 0L, 0L}))), std::vector(3, 0.0)) << "seed " << seed;
  }
}

/// The bytes of a random expression of exact operations, with all NaNs alike.
std::vector<std::uint64_t> exact_expression(int seed, bool fused) {
  Dice dice(seed);
  const std::int64_t rows = dice.among({0, 1, 5, 9, 17, 33, 65, 130, 2049});
  std::vector<Array> pool;
  for (const Shape& shape : {Shape{rows, 3}, Shape{rows}, Shape{1, 3}}) {
    std::vector<double> data(values(counting(shape)));
    std::ranges::generate(data, [&] { return static_cast<double>(dice.below(2001) - 1000) / 7; });
    pool.push_back(
        cast(from_host(data, shape), dice.among({f32, f32, f64, f64, i8, u16, i32, i64, u64, boolean})));
  }
  for (int k = 0; k < 10; ++k) {
    const Array a = pool.back();
    const Array b = pool[static_cast<std::size_t>(dice.below(std::ssize(pool)))];
    const std::array<std::function<Array()>, 12> forms{
        [&] { return a + b; },
        [&] { return a - b * 3; },
        [&] { return a * b + a; },
        [&] { return a / b; },
        [&] { return b % a; },
        [&] { return sqrt(abs(a)) * 0.1; },
        [&] { return select(a < b, floor(a), b); },
        [&] { return minimum(a, b) + round(b); },
        [&] { return cast(a, dice.among({f32, f64, u8, i16, u32, i64})); },
        [&] { return b + sum(a, {static_cast<int>(dice.below(2))}); },
        [&] { return b - mean(a); },
        [&] { return b + argmax(a + zeros({1, 3}, a.dtype()), {1}); }};
    const Array next = forms.at(static_cast<std::size_t>(dice.below(std::ssize(forms))))();
    pool.push_back(fused ? next : eval(next));
  }
  const Array result = pool.back();
  if (result.dtype() != f32 && result.dtype() != f64)
    return (result + zeros({}, u64)).to_vector<std::uint64_t>();
  std::vector<std::uint64_t> bits;
  for (const double x : values(result)) bits.push_back(x != x ? 1 : std::bit_cast<std::uint64_t>(x));
  return bits;
}

TEST(RandomPrograms, ExactExpressionsGiveTheBitsOfTheUnfusedReference) {
  for (int seed = 0; seed < seed_count(60); ++seed) {
    const std::vector<std::uint64_t> actual = exact_expression(seed, true);
    const DeviceScope reference{Device("reference")};
    ASSERT_EQ(actual, exact_expression(seed, false)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace weft::test
