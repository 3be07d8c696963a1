// Seeded random array programs: against a plain host model, across devices, and fused against unfused.
#include <algorithm>
#include <cstring>
#include <numeric>

#include "dice.h"
#include "support/arrays.h"

namespace weft::test {
namespace {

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

/// Replaces each element by what `fold` makes of its line along an axis and its place there.
Modelled along(
    const Array& array, const Modelled& a, std::size_t axis,
    const std::function<std::int64_t(std::vector<std::int64_t>& line, std::ptrdiff_t place)>& fold) {
  return model(array, a.shape, [&](Shape at) {
    const std::int64_t place = at[axis];
    std::vector<std::int64_t> line;
    for (at[axis] = 0; at[axis] < a.shape[axis]; ++at[axis]) line.push_back(a.data[a.offset(at)]);
    return fold(line, place);
  });
}

/// Derives a new array from `a`, or changes `a`, which `other` may be or be a view of. All have three axes.
Modelled step(Dice& dice, Modelled& a, const Modelled& other) {
  const auto axis = static_cast<std::size_t>(dice.below(3));
  const Choice choice(dice, a.shape);
  switch (dice.below(12)) {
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
      return along((a.array + total) % 1000, a, axis, [](auto& line, auto place) {
        return std::accumulate(line.begin(), line.end(), line.begin()[place]) % 1000;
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
    case 6:
      if (a.data.empty()) return a;
      return along(max(a.array, {static_cast<int>(axis)}) - a.array, a, axis,
                   [](auto& line, auto place) { return std::ranges::max(line) - line.begin()[place]; });
    case 7:
      return along(sort(a.array, static_cast<int>(axis)), a, axis, [](auto& line, auto place) {
        std::ranges::sort(line);
        return line.begin()[place];
      });
    case 8:
      return along(circshift(a.array, -1, static_cast<int>(axis)), a, axis,
                   [](auto& line, auto place) { return line.begin()[(place + 1) % std::ssize(line)]; });
    case 9: {
      // What is read overlaps what is written.
      const std::vector<std::int64_t> old = a.data;
      for_each_index(choice.shape, [&](const Shape& at) {
        Shape mirrored = at;
        mirrored[axis] = choice.shape[axis] - 1 - at[axis];
        a.data[a.offset(choice.source(at))] = old[a.offset(choice.source(mirrored))];
      });
      a.array(choice.subscripts) = flip(a.array(choice.subscripts), static_cast<int>(axis));
      return a;
    }
    case 10: {
      const std::vector<std::int64_t> source = other.data;
      const std::int64_t count = std::min(std::ssize(a.data), std::ssize(source)) * 2 / 3;
      std::copy_n(source.begin(), count, a.data.end() - count);
      a.array(range(std::ssize(a.data) - count, std::ssize(a.data))) = other.array(range(0, count));
      return a;
    }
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

/// Runs a program, and returns every array that it made. The first passes through `start`, and some of the
/// others through `pause`.
std::vector<Modelled> run_program(std::uint64_t seed, const UnaryFunction& start,
                                  const UnaryFunction& pause) {
  Dice dice(seed);
  const Shape shape{dice.among({1, 2, 5, 9, 17}), dice.among({1, 3, 4}), dice.among({0, 1, 1, 2, 2, 3})};
  Modelled first = model({}, shape, [&](const Shape&) { return dice.below(100); });
  first.array = start(from_host(first.data, shape));
  std::vector<Modelled> arrays{first};
  for (int k = 0; k < 6; ++k) {
    const Modelled& other = dice.one_of(arrays);
    Modelled next = step(dice, dice.one_of(arrays), other);
    if (dice.below(4) == 0) next.array = pause(next.array);
    if (dice.below(2) == 0) arrays.push_back(next);
  }
  return arrays;
}

TEST(RandomPrograms, ViewsAndAssignmentsMatchAHostModel) {
  for (const std::uint64_t seed : batch(30)) {
    for (const Modelled& a : run_program(seed, std::identity(), [](const Array& x) { return eval(x); })) {
      ASSERT_EQ(a.array.shape(), a.shape) << "seed " << seed;
      ASSERT_EQ(a.array.to_vector<std::int64_t>(), a.data) << "seed " << seed;
    }
  }
}

/// A box of a matrix, which moves with the turn of a loop.
struct Box {
  std::array<std::int64_t, 2> counts;
  std::array<std::int64_t, 2> starts;
  std::int64_t step;

  [[nodiscard]] std::int64_t first(const Shape& whole, std::size_t axis, int turn) const {
    return (starts[axis] + turn) % (whole[axis] - (counts[axis] - 1) * step);
  }
  [[nodiscard]] std::vector<Subscript> subscripts(const Shape& whole, int turn) const {
    const auto along = [&](std::size_t k) {
      return range(first(whole, k, turn), first(whole, k, turn) + (counts[k] - 1) * step + 1, step);
    };
    return {along(0), along(1)};
  }
  [[nodiscard]] std::size_t offset(const Modelled& a, const Shape& at, int turn) const {
    return a.offset({first(a.shape, 0, turn) + at[0] * step, first(a.shape, 1, turn) + at[1] * step});
  }
};

/// `target(boxes[0]) = target(boxes[1]) - 3 * source(boxes[2])`, in one turn. Returns the right side.
Modelled update(Modelled& target, const Modelled& source, const std::array<Box, 3>& boxes, int turn) {
  const Box& to = boxes[0];
  const Array side = target.array(boxes[1].subscripts(target.shape, turn)) -
                     3 * source.array(boxes[2].subscripts(source.shape, turn));
  Modelled result = model(side, {to.counts[0], to.counts[1]}, [&](const Shape& at) {
    return target.data[boxes[1].offset(target, at, turn)] -
           3 * source.data[boxes[2].offset(source, at, turn)];
  });
  target.array(to.subscripts(target.shape, turn)) = side;
  for_each_index(result.shape, [&](const Shape& at) {
    target.data[boxes[0].offset(target, at, turn)] = result.data[result.offset(at)];
  });
  return result;
}

TEST(RandomPrograms, AliasedUpdatesInLoopsMatchAHostModel) {
  for (const std::uint64_t seed : batch(20)) {
    Dice dice(seed);
    // The largest is too large to be copied when in doubt.
    const Shape shape = dice.among({Shape{6, 5}, Shape{19, 4}, Shape{70, 60}});
    std::vector<Modelled> arrays(2, model({}, shape, [&](const Shape&) { return dice.below(100); }));
    for (Modelled& a : arrays) a.array = from_host(a.data, shape);
    std::vector<Modelled> kept;
    for (int turn = 0; turn < 4; ++turn) {
      Dice body(seed + 1);
      for (int statement = 0; statement < 3; ++statement) {
        const std::int64_t step = body.among({1, 1, 2});
        const auto count = [&](std::int64_t extent) {
          return body.among({std::int64_t{1}, 1 + body.below(extent / step), extent / step - 1});
        };
        const std::array counts{count(shape[0]), count(shape[1])};
        const auto box = [&] { return Box{counts, {body.below(3), body.below(3)}, step}; };
        const Box to = box();
        const std::array boxes{to, body.among({to, to, box()}), box()};
        Modelled& target = body.one_of(arrays);
        if (body.below(6) == 0) kept.push_back(target);
        Modelled side = update(target, body.one_of(arrays), boxes, turn);
        if (body.below(3) == 0) kept.push_back(std::move(side));
      }
    }
    kept.insert(kept.end(), arrays.begin(), arrays.end());
    for (const Modelled& a : kept) ASSERT_EQ(a.array.to_vector<std::int64_t>(), a.data) << "seed " << seed;
  }
}

TEST(RandomPrograms, ViewsAndAssignmentsMatchAHostModelInsideArrayfun) {
  for (const std::uint64_t seed : batch(30)) {
    const auto mismatches = [&](const Array& zero) {
      Array count = zero;
      for (const Modelled& a : run_program(seed, [&](const Array& x) { return x + zero; }, std::identity())) {
        count += sum(a.array != from_host(a.data, a.shape)) + abs(numel(a.array) - std::ssize(a.data));
      }
      return count;
    };
    ASSERT_EQ(values(arrayfun(mismatches, vector_of({0L, 0L, 0L}))), std::vector(3, 0.0)) << "seed " << seed;
  }
}

/// With all NaNs alike.
std::vector<std::uint64_t> bits_of(const Array& result) {
  if (result.dtype() != f32 && result.dtype() != f64)
    return (result + zeros({}, u64)).to_vector<std::uint64_t>();
  std::vector<std::uint64_t> bits;
  for (const double x : values(result)) bits.push_back(x != x ? 1 : std::bit_cast<std::uint64_t>(x));
  return bits;
}

/// A random expression of exact operations.
std::vector<std::uint64_t> exact_expression(std::uint64_t seed, bool fused) {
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
    const Array b = dice.one_of(pool);
    // An unsigned result refuses to take a negative value.
    const DType type = (a + b).dtype();
    const auto takeable = [type](const Array& x) {
      return name_of(type).starts_with('u') ? cast(x, type) : x;
    };
    const std::array<std::function<Array()>, 12> forms{
        [&] { return a + b; },
        [&] { return a - b * 3; },
        [&] { return a * b + a; },
        [&] { return a / b; },
        [&] { return b % a; },
        [&] { return sqrt(abs(a)) * 0.1; },
        [&] { return select(a < b, floor(takeable(a)), takeable(b)); },
        [&] { return minimum(takeable(a), takeable(b)) + round(b); },
        [&] { return cast(a, dice.among({f32, f64, u8, i16, u32, i64})); },
        [&] { return b + sum(a, {static_cast<int>(dice.below(2))}); },
        [&] { return b - mean(a); },
        [&] { return b + argmax(a + zeros({1, 3}, a.dtype()), {1}); }};
    const Array next = forms.at(static_cast<std::size_t>(dice.below(std::ssize(forms))))();
    pool.push_back(fused ? next : eval(next));
  }
  return bits_of(pool.back());
}

TEST(RandomPrograms, ExactExpressionsGiveTheBitsOfTheUnfusedReference) {
  for (const std::uint64_t seed : batch(60)) {
    const std::vector<std::uint64_t> actual = exact_expression(seed, true);
    const DeviceScope reference{Device("reference")};
    ASSERT_EQ(actual, exact_expression(seed, false)) << "seed " << seed;
  }
}

/// A random function with branches, loops and a local array. Its choices come from a seed, and each body has
/// its own, so it is the same function whether a body is traced once or run again and again.
class Routine {
 public:
  Routine(const Array& table, const Array& x)
      : table_(table), a_(x), b_(x * 0.25), k_(cast(x, i64)), local_(table(range(0, 5)) + x) {}

  void block(std::uint64_t seed, int depth, const Array& j, bool in_loop) {
    Dice dice(seed);
    for (std::int64_t count = (depth == 0 ? 2 : 1) + dice.below(2); count > 0; --count)
      statement(dice, depth, j, in_loop);
  }
  [[nodiscard]] Array result() const { return concatenate({stack({a_, b_, cast(k_, f64)}), local_}, 0); }

 private:
  /// From 0 to 4.
  Array position(Dice& dice, const Array& j) const {
    switch (dice.below(3)) {
      case 0: return j % 5;
      case 1: return abs(k_ + dice.below(5)) % 5;
      default: return minimum(maximum(k_ - j, 0), 4);
    }
  }

  Array number(Dice& dice, const Array& j) const {
    const Array at = position(dice, j);
    switch (dice.below(8)) {
      case 0: return a_ * 0.5 + b_;
      case 1: return local_(at) - a_;
      case 2: return table_(at + j % 3) * b_;
      case 3: return sum(local_(range(0, at)));
      case 4: return sum(table_(range(at, at + 3)) * local_(range(4, 1, -1)));
      case 5: return sum(local_(local_ > b_));
      case 6: return max(table_(range(at, 9, 2))) / 3;
      // The only one that can be out of bounds.
      default: return table_(abs(k_) + j);
    }
  }

  Array test(Dice& dice, const Array& j) const {
    if (dice.below(2) == 0) return number(dice, j) < a_;
    return position(dice, j) > 1;
  }

  void statement(Dice& dice, int depth, const Array& j, bool in_loop) {
    const auto seed = static_cast<std::uint64_t>(dice.below(1 << 30));
    const Array at = position(dice, j);
    const auto branch = [&](std::uint64_t side) {
      return [&, side] { block(seed + side, depth + 1, j, in_loop); };
    };
    switch (dice.below(depth < 3 ? 12 : 7)) {
      case 0: a_ = number(dice, j); break;
      case 1: b_ += number(dice, j); break;
      case 2: k_ = (k_ * 3 + at) % 13; break;
      case 3: local_(at) = number(dice, j); break;
      case 4: local_(range(0, at)) = local_(range(5 - at, 5)) + b_; break;
      case 5: local_(local_ < a_) = b_; break;
      case 6: in_loop ? break_if(test(dice, j)) : void(local_ = flip(local_)); break;
      case 7: when(test(dice, j), branch(0)); break;
      case 8: when(test(dice, j), branch(0), branch(1)); break;
      case 9: loop(0, 3, [&](const Array& inner) { block(seed, depth + 1, inner, true); }); break;
      case 10: loop(j % 2, at, [&](const Array& inner) { block(seed, depth + 1, inner, true); }); break;
      default: {
        Var left = at;
        loop_while([&] { return left > 0; },
                   [&] {
                     left -= 1;
                     block(seed, depth + 1, left + 0, true);
                   });
      }
    }
  }

  Array table_;
  Var a_;
  Var b_;
  Var k_;
  Var local_;
};

TEST(RandomPrograms, ControlFlowGivesTheBitsOfDirectCallsOnTheReference) {
  const auto inputs = [] { return cast(iota(11), f64) * 1.3 - 6; };
  // Nothing, if a subscript is out of bounds.
  const auto outcome = [](const std::function<Array()>& run) -> std::vector<std::uint64_t> {
    try {
      return bits_of(run());
    } catch (const Error& error) {
      if (error.code() != Code::out_of_bounds) throw;
      return {};
    }
  };
  for (const std::uint64_t seed : batch(30)) {
    const auto f = [&](const Array& x) {
      Routine routine(from_host(std::vector{3.0, -0.7, 8.0, 0.1, -4.0, 2.5, 0.0, 6.0, -1.0, 0.3, 5.0, -2.0}),
                      x);
      routine.block(seed, 0, std::int64_t{1}, false);
      return routine.result();
    };
    const auto traced = outcome([&] { return arrayfun(f, inputs()); });
    const DeviceScope reference{Device("reference")};
    const auto direct = outcome([&] {
      std::vector<Operand> results;
      for (const double x : values(inputs())) results.emplace_back(eval(f(x)));
      return concatenate(results, 0);
    });
    ASSERT_EQ(traced, direct) << "seed " << seed;
  }
}

}  // namespace
}  // namespace weft::test
