// Short axes, borders and transposes: their values against the interpreter's, and their schedules.
#include <weft/explain.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "ir/builder.h"
#include "support/arrays.h"
#include "support/environment.h"
#include "support/kernels.h"
#include "support/program.h"

namespace weft::test {
namespace {

using ir::Op;
using ir::Value;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// A sum of shifted, clamped, wrapped, permuted and broadcast views, over a domain that suits them.
class RandomViews : ir::Builder {
 public:
  explicit RandomViews(std::uint64_t seed) : random_(seed) {}

  Program generate() {
    const std::vector<std::vector<std::int64_t>> shapes{
        {2, 77},    {3, 41},     {4, 4, 19},  {3, 3, 23}, {6, 6, 5}, {5, 30, 3},
        {2, 3, 40}, {12, 21},    {7, 7, 3},   {64, 37},   {100, 35}, {67, 70},
        {333},      {65, 2, 33}, {33, 3, 66}, {257, 17},  {48, 64}};
    sizes_ = shapes[below(std::ssize(shapes))];
    type_ = std::array{f64, f64, f32, f32, i32, u8, boolean}.at(below(7));
    for (const std::int64_t size : sizes_)
      extents_.push_back(size < 16 ? integer(size) : number_or_argument(size));
    for (const Value extent : extents_) position_.push_back(axis(extent));
    const std::uint32_t source = add_buffer(false);
    kernel.buffers[source].padded = below(5) > 0;
    const Value total = var(number(type_, 0));
    for (std::int64_t terms = 1 + below(3); terms > 0; --terms) add_view(total, source);

    const Value element = linear(position_, extents_);
    if (below(8) == 0)
      emit(Op::check, boolean, {op(Op::lt, element, argument(below(count()))), position_[0]});
    const std::uint32_t result = add_buffer(true);
    const bool in_slice = below(4) == 0;
    if (in_slice) begin_if(within_slice(below(std::ssize(sizes_))));
    // A leading dimension with room to spare leaves gaps between the columns.
    std::vector<Value> room = extents_;
    if (below(4) == 0) room[0] = add(room[0], number_or_argument(1));
    store_fields(result, linear(position_, room), read(total));
    if (in_slice) end();
    program_.kernel = std::move(kernel);
    return std::move(program_);
  }

 private:
  std::int64_t below(std::int64_t limit) { return static_cast<std::int64_t>(random_() % limit); }
  [[nodiscard]] std::int64_t count() const {
    return std::reduce(sizes_.begin(), sizes_.end(), 1L, std::multiplies{});
  }

  Value argument(std::int64_t value) {
    program_.scalars.push_back(ir::to_bits(value));
    return param({.bakeable = false, .bounded = true, .low = value > 0 ? 1 : -(1 << 30), .high = 1 << 30});
  }
  Value number_or_argument(std::int64_t value) { return below(3) == 0 ? argument(value) : integer(value); }

  std::uint32_t add_buffer(bool written) {
    for (ir::Bits& bits : program_.buffers.emplace_back(count()))
      bits = ir::convert(below(type_ == boolean ? 2 : 250), i64, type_);
    return buffer(type_, written);
  }

  Value linear(const std::vector<Value>& subscripts, const std::vector<Value>& extents) {
    Value index = integer(0);
    for (std::size_t k = subscripts.size(); k-- > 0;) index = add(mul(index, extents[k]), subscripts[k]);
    return index;
  }

  /// Each element has a record, of which it writes all or all but one of the fields, in any order.
  void store_fields(std::uint32_t result, Value element, Value value) {
    const std::int64_t length = below(2) == 0 ? 1 : std::array{2, 2, 3, 4, 9, 16}.at(below(6));
    program_.buffers[result].resize(2 * length * count());
    std::vector<std::int64_t> fields(length);
    std::iota(fields.begin(), fields.end(), 0);
    std::ranges::shuffle(fields, random_);
    if (length > 1 && below(4) == 0) std::erase(fields, below(2) == 0 ? 0 : length / 2);
    const Value start = mul(element, below(4) == 0 ? argument(length) : integer(length));
    for (const std::int64_t field : fields) {
      value = type_ == boolean ? op(Op::bit_not, value) : add(value, number(type_, 1));
      store(result, add(start, integer(field)), value);
    }
    // Reading one back must see the store.
    if (below(6) == 0)
      store(result, add(start, integer(fields[0])), load(result, add(start, integer(fields.back()))));
  }

  Value within_slice(std::size_t k) {
    const Value from = op(Op::le, number_or_argument(below(3)), position_[k]);
    return op(Op::bit_and, from,
              op(Op::lt, position_[k], sub(extents_[k], number_or_argument(below(sizes_[k])))));
  }

  /// Brings a shifted position back into range. It may narrow `inside` to where the position was in range.
  Value confined(Value i, Value n, Value& inside) {
    const Value zero = integer(0);
    const Value last = sub(n, integer(1));
    const auto wrapped = [&] {
      const Value rest = op(Op::rem, i, n);
      return select(op(Op::lt, rest, zero), add(rest, n), rest);
    };
    switch (below(6)) {
      case 0: return op(Op::min, op(Op::max, i, zero), last);
      case 1: return wrapped();
      case 2: return op(Op::min, op(Op::abs, i), last);
      case 3: return select(op(Op::eq, i, n), zero, op(Op::max, op(Op::min, i, last), zero));
      case 4: return select(op(Op::in_range, i, n), i, zero);
      default:
        inside = op(Op::bit_and, inside, op(Op::bit_and, op(Op::le, zero, i), op(Op::lt, i, n)));
        return i;
    }
  }

  void add_view(Value total, std::uint32_t source) {
    const bool loops = below(4) == 0;
    const Value step = loops ? begin_for(number_or_argument(below(6))) : integer(0);
    std::vector<std::size_t> order(sizes_.size());
    std::iota(order.begin(), order.end(), 0);
    if (below(3) == 0) std::swap(order[0], order[below(std::ssize(order))]);
    Value inside = truth(true);
    std::vector<Value> subscripts;
    std::vector<Value> extents;
    for (const std::size_t k : order) {
      if (below(8) == 0) continue;
      Value i = below(8) == 0 ? sub(sub(extents_[k], integer(1)), position_[k]) : position_[k];
      if (below(2) == 0) {
        const std::int64_t shift = below(5) == 0 ? below(2 * sizes_[k]) - sizes_[k] : below(5) - 2;
        i = confined(add(sub(i, step), number_or_argument(shift)), extents_[k], inside);
      }
      if (i == position_[k] && below(3) == 0) {
        const Value divisor = integer(2 + below(3));
        i = op(below(2) == 0 ? Op::div : Op::rem, add(i, integer(sizes_[k] > 4 ? below(2) : 0)), divisor);
      }
      subscripts.push_back(i);
      extents.push_back(extents_[k]);
    }
    begin_if(inside);
    write(total, op(type_ == boolean ? Op::bit_xor : Op::add, read(total),
                    load(source, linear(subscripts, extents))));
    end();
    if (loops) end();
  }

  std::mt19937_64 random_;
  Program program_;
  DType type_ = f64;
  std::vector<std::int64_t> sizes_;
  std::vector<Value> extents_;
  std::vector<Value> position_;
};

TEST(Subscripts, OfRandomViewsGiveTheInterpretersBits) {
  for (const std::uint64_t seed : seeds(full_run() ? 2000 : 80)) {
    ASSERT_TRUE(agrees_with_reference(runtime::current_context(), RandomViews(seed).generate()))
        << "to repeat it, set WEFT_SEEDS=" << seed;
  }
}

TEST(Subscripts, FollowTheirPatternThoughTheFirstLaneIsInactive) {
  TestKernel k;
  const Value i = k.axis(k.integer(3));
  const Value j = k.axis(k.integer(41));
  std::vector<double> numbers(123);
  std::iota(numbers.begin(), numbers.end(), 1);
  const std::uint32_t out = k.output<double>(numbers.size());
  const Value column = k.mul(j, k.integer(3));
  k.begin_if(k.op(Op::lt, k.integer(0), j));
  // The remainder of a negative number takes the slow path, which leaves inactive lanes out.
  const Value rest = k.op(Op::rem, k.sub(i, k.integer(4)), k.integer(3));
  k.store(out, k.add(column, i), k.load(k.input(numbers), k.sub(column, rest)));
  k.end();
  ASSERT_FALSE(k.launch());
  std::vector<double> expected(numbers.size());
  for (int place = 3; place < 123; ++place) expected[place] = numbers[place / 3 * 3 - (place % 3 - 4) % 3];
  EXPECT_EQ(k.contents<double>(out), expected);
}

using Work = std::function<Array(const Array&)>;

/// Checks the values, and that no access goes lane by lane. Returns the schedule of the last kernel.
std::string schedule_of(const Work& work, const Shape& shape) {
  const Array a = counting(shape);
  const Explanation explanation = explain([&] { return work(a); });
  EXPECT_THAT(to_string(explanation), Not(testing::ContainsRegex("gather|scatter|strided")));
  const std::vector<double> actual = values(work(a));
  const Device reference("reference");
  const DeviceScope scope(reference);
  EXPECT_TRUE(actual == values(work(a.to(reference))));
  return explanation.steps.back().schedule;
}

TEST(Subscripts, ShortAxesShareTheLanes) {
  const Work squared = [](const Array& a) { return matmul(a, a); };
  // Each size of page has its own kernel, or the later ones would have extents that are arguments.
  for (const std::int64_t n : {2, 3, 4})
    EXPECT_THAT(schedule_of(squared, {n, n, 4099}), HasSubstr("along axes 0 to"));
  EXPECT_THAT(schedule_of([](const Array& a) { return a - a(all, 0); }, {3, 1001}),
              HasSubstr("along axes 0 to 1"));
}

TEST(Subscripts, ShortStridesAndRecordsAreShuffled) {
  schedule_of([](const Array& a) { return sum(square(a), {0}); }, {3, 1001});
  schedule_of([](const Array& a) { return cumsum(a, 0); }, {6, 1001});
  schedule_of([](const Array& a) { return kron(a, counting({2, 2})); }, {101, 33});
  const Work columns = [](const Array& a) {
    return arrayfun([&](const Array& k) { return stack({a(0, k), a(1, k) * a(2, k), -a(2, k)}); },
                    iota(a.shape()[1]));
  };
  schedule_of(columns, {3, 1001});
}

TEST(Subscripts, TheInteriorHasCodeOfItsOwn) {
  const auto apart = HasSubstr("border apart");
  for (const std::int64_t taps : {3, 5, 19}) {
    const Work smoothed = [&](const Array& a) { return convolve(a, counting({taps}), Convolution::same); };
    EXPECT_THAT(schedule_of(smoothed, {200, 30}), apart);
  }
  const Work blurred = [](const Array& a) { return convolve(a, counting({3, 3}), Convolution::same); };
  EXPECT_THAT(schedule_of(blurred, {131, 67}), AllOf(apart, HasSubstr("rows at once")));
  // The later ones have their sizes and shifts as arguments.
  for (const std::int64_t n : {64, 101, 77}) {
    const Work rolled = [&](const Array& a) {
      return concatenate({a(range(n / 5, n), all, all), a(range(0, n / 5), all, all)}) + a;
    };
    EXPECT_THAT(schedule_of(rolled, {n, 5, 3}), apart);
  }
}

TEST(Subscripts, TransposesGoThroughRegisters) {
  const auto in_squares = HasSubstr("rows at once");
  EXPECT_THAT(schedule_of([](const Array& a) { return transpose(a) + a; }, {77, 77}), in_squares);
  EXPECT_THAT(schedule_of([](const Array& a) { return permute(a, {2, 1, 0}); }, {67, 3, 41}), in_squares);
}

}  // namespace
}  // namespace weft::test
