// Seeded random calls with arguments of any type and shape, most of them unsuitable. Each must give the same
// on whole arrays and in a kernel, or be refused in both, and never with an internal error.
#include <optional>

#include "samples.h"

namespace weft::test {
namespace {

using A = const Array&;
using Call = Array (*)(A a, A b, A c, int k);

Array larger(A x, A y) { return maximum(real(x), real(y)); }

// clang-format off
constexpr auto calls = std::to_array<Call>({
    [](A a, A b, A c, int) { return a * b + c; },
    [](A a, A b, A c, int) { return a / b % c; },
    [](A a, A b, A c, int) { return (a << b) ^ c; },
    [](A a, A b, A c, int) { return clamp(a, b, c); },
    [](A a, A b, A c, int) { return select(a, b, c); },
    [](A a, A b, A, int) { return pow(a, b); },
    [](A a, A b, A, int) { return copysign(sign(a), b); },
    [](A a, A b, A, int) { return b.dtype() == boolean ? sum(a(b)) : a(b); },
    [](A a, A b, A c, int) { return sum(a(b, c)); },
    [](A a, A b, A c, int) { Array x = a; x(b) = c; return x; },
    [](A a, A b, A c, int) { Var x = a; x(all, b) += c; return Array(x); },
    [](A a, A b, A c, int k) { return sum(a(range(b, c, k))); },
    [](A a, A, A, int k) { return reshape(a, {k, -1}); },
    [](A a, A b, A, int k) { return concatenate({a, b}, k); },
    [](A a, A b, A, int k) { return stack({a, b}, k); },
    [](A a, A b, A, int k) { return circshift(flip(a, k), b, k); },
    [](A a, A, A, int k) { return permute(shiftdim(a, k), {k, 0}); },
    [](A a, A, A, int k) { return pad(tile(a, {2, k}), {k, 1}, {3, 0}, static_cast<Border>(k + 1)); },
    [](A a, A, A, int k) { return triu(diag(a, k), -k); },
    [](A a, A b, A, int k) { return linspace(a, b, k); },
    [](A a, A, A, int k) { return prod(a, {k}) + argmin(a, {k}); },
    [](A a, A, A, int k) { return mean(a, {k}) - stdev(a, {k}); },
    [](A a, A, A, int k) { return median(a, {k}); },
    [](A a, A, A, int k) { return vector_norm(a, k * 1.0); },
    [](A a, A, A, int k) { return cumprod(diff(a, k), k); },
    [](A a, A, A, int k) { return cummax(a, k); },
    [](A a, A b, A, int) { return histogram(a, b); },
    [](A a, A b, A, int) { return reduce(a, b); },
    [](A a, A b, A, int) { return exclusive_scan(a, b, larger); },
    [](A a, A b, A c, int) { return transform_reduce(a, [&](A x) { return c(x); }, b); },
    [](A a, A b, A c, int) { return exclusive_scan_by_key(a, b, c); },
    [](A a, A b, A, int) { return sum(reduce_by_key(a, b, std::multiplies()).second); },
    [](A a, A b, A, int) { return sum(copy_if(a, [&](A x) { return any_of(b > x); })); },
    [](A a, A b, A c, int) { return scatter(a, b, c); },
    [](A a, A b, A c, int) { return scatter_max(a, b, c); },
    [](A a, A b, A, int k) { return accumarray(a, b, k + 2); },
    [](A a, A, A, int k) { return argsort(a, k, Order::descending); },
    [](A a, A b, A, int k) { return sort(a, k, [&](A x, A y) { return sum(b == x) < sum(b == y); }); },
    [](A a, A b, A, int) { return sort_by_key(a, b).second; },
    [](A a, A, A, int k) { return top_k(a, k).second; },
    [](A a, A b, A, int) { return ismember(a, b); },
    [](A a, A b, A, int) { return sum(set_symmetric_difference(a, b)); },
    [](A a, A, A, int) { return sum(unique(a)) + sum(find(a)); },
    [](A a, A b, A c, int k) { return interp1(a, b, c, static_cast<Interpolation>(k + 1)); },
    [](A a, A b, A, int k) { return convolve(a, b, static_cast<Convolution>(std::abs(k))); },
    [](A a, A b, A c, int k) { return filter(a, b, c, k); },
    [](A a, A b, A, int) { return matmul(a, b); },
    [](A a, A, A, int) { return det(a); },
    [](A a, A, A, int) { return cholesky(a); },
});

/// In a kernel these take only captured arrays.
constexpr auto whole_calls = std::to_array<Call>({
    [](A a, A b, A, int) { return solve(a, b); },
    [](A a, A b, A, int) { return lstsq(a, b); },
    [](A a, A, A, int k) { return pinv(a, k); },
    [](A a, A, A, int) { return lu(a).u; },
    [](A a, A, A, int) { return qr(a, Factors::complete).q; },
    [](A a, A, A, int) { return eig(a).values; },
    [](A a, A, A, int) { return eigh(a).values; },
    [](A a, A, A, int) { return svd(a).u; },
    [](A a, A, A, int k) { return ifft(fft(a, {k}), {0, k}); },
    [](A a, A, A, int k) { return irfft(rfft(a, {k}), k + 2, {k}); },
});
// clang-format on

/// Mostly small whole numbers, so that many can serve as subscripts, and so that the order of a sum does not
/// matter.
Array any_array(Dice& dice, const Shape& likely) {
  const Shape shape = dice.below(3) != 0
                          ? likely
                          : dice.among<Shape>({{}, {}, {1}, {0}, {3}, {3, 3}, {1, 3}, {3, 0}, {2, 1, 2}});
  Wides data(values(counting(shape)).size());
  const bool rises = dice.below(2) == 0;
  for (std::size_t k = 0; k < data.size(); ++k) data[k] = static_cast<Wide>(rises ? k : dice.below(3));
  if (!data.empty() && dice.below(8) == 0)
    dice.one_of(data) = dice.among<Wide>({NAN, INFINITY, -1, -0x1p63L});
  const DType type = dice.below(6) == 0 ? dice.among({c64, c128}) : dice.below(2) == 0 ? i32 : any_type(dice);
  return eval(cast(reshape(array_of(data, f64), shape), type));
}

using Numbers = std::vector<std::complex<double>>;

/// Nothing, if the call is refused.
std::optional<Numbers> outcome(const std::function<Array()>& run, std::string& refusal) {
  try {
    return run().to_vector<std::complex<double>>();
  } catch (const Error& error) {
    EXPECT_NE(error.code(), Code::internal) << error.what();
    refusal = error.what();
    return std::nullopt;
  }
}

TEST(RandomPrograms, AnyCallGivesTheSameInAKernelOrIsRefused) {
  for (const std::uint64_t seed : batch(60)) {
    Dice dice(seed);
    const auto number = static_cast<std::size_t>(dice.below(std::ssize(calls) + std::ssize(whole_calls)));
    const Call call = number < calls.size() ? calls.at(number) : whole_calls.at(number - calls.size());
    const Shape likely = dice.among<Shape>({{}, {3}, {3}, {3, 3}, {0}, {40}});
    const std::array x{any_array(dice, likely), any_array(dice, likely), any_array(dice, likely)};
    const int k = dice.among({-1, 0, 0, 1, 1, 2});
    const std::int64_t traced = number < calls.size() ? dice.below(8) : 0;
    SCOPED_TRACE(testing::Message() << "seed " << seed << ", call " << number << " of\n"
                                    << x[0] << x[1] << x[2]);

    std::string refusal;
    const auto whole = outcome([&] { return call(x[0], x[1], x[2], k); }, refusal);
    const auto in_kernel = outcome(
        [&] {
          const auto element = [&](const Array& yes) {
            const auto argument = [&](unsigned n) {
              return (traced >> n & 1) != 0 ? select(yes, x.at(n), x.at(n)) : x.at(n);
            };
            return call(argument(0), argument(1), argument(2), k);
          };
          return arrayfun(element, iota(1) == 0);
        },
        refusal);
    EXPECT_EQ(whole.has_value(), in_kernel.has_value()) << refusal;
    if (!whole || !in_kernel) continue;
    const auto is_close = [](std::complex<double> a, std::complex<double> b) {
      return a == b || std::abs(a - b) <= 1e-5 * (1 + std::abs(b)) || (a != a && b != b);
    };
    EXPECT_TRUE(std::ranges::equal(*whole, *in_kernel, is_close))
        << testing::PrintToString(*whole) << " against " << testing::PrintToString(*in_kernel);
  }
}

}  // namespace
}  // namespace weft::test
