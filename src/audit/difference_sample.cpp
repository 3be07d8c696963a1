#include "audit/difference_sample.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

#include "weft/algorithm.h"
#include "weft/create.h"
#include "weft/elementwise.h"

namespace weft::auditing {

DifferenceSample::DifferenceSample(const Comparison& c, const Array& mask) : plain_(c.subject.plain) {
  constexpr std::int64_t run = 64;
  const Array every = find(mask);
  const std::int64_t count = every.numel();
  const Array k = iota(std::min(count, run * run));
  positions_ = eval(every(count <= run * run ? k : k / run * (count - run) / (run - 1) + k % run));

  const auto positions = positions_.to_vector<std::int64_t>();
  const Numbers ours = read(real(plain_));
  const Numbers apart = differences_of(c.other);
  std::set<std::pair<std::uint64_t, std::uint64_t>> seen;
  std::vector<std::int64_t> kept;
  for (std::size_t at = 0; at < positions.size(); ++at) {
    // A sign that is turned in both, as in a symmetric result, is a repeat too.
    const auto bits = [](double x) { return std::bit_cast<std::uint64_t>(std::abs(x)); };
    if (!seen.emplace(bits(ours[at]), bits(apart[at])).second) continue;
    kept.push_back(positions[at]);
    values.push_back(ours[at]);
    differences.push_back(apart[at]);
  }
  positions_ = from_host(kept);
}

Numbers DifferenceSample::read(const Array& a) const { return a(positions_).to_vector<double>(); }

Numbers DifferenceSample::differences_of(const Array& result) const {
  return read(copysign(distance(result, plain_), real(result) - real(plain_)));
}

double DifferenceSample::roughness_of(const Numbers& apart) const {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t k) { return std::isnan(values[k]); });
  const auto changes = [&] {
    double total = 0;
    for (std::size_t k = 1; k < order.size(); ++k)
      total += std::signbit(apart[order[k - 1]]) != std::signbit(apart[order[k]]) ? 1 : 0;
    return total / size();
  };
  const double in_memory = changes();
  std::ranges::sort(order, {}, [&](std::size_t k) { return values[k]; });
  return std::min(in_memory, changes());
}

bool DifferenceSample::agrees_throughout(const Numbers& others) const {
  std::vector<std::pair<double, double>> votes;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (!std::isnan(values[k]))
      votes.emplace_back(std::abs(values[k]), sign_agreement({differences[k]}, {others[k]}));
  }
  std::ranges::sort(votes);
  // Finds the span of a factor of two with the most agreement.
  double total = 0;
  double inside = 0;
  std::pair<double, std::size_t> best;
  for (std::size_t first = 0, last = 0; last < votes.size(); ++last) {
    total += votes[last].second;
    inside += votes[last].second;
    while (2 * votes[first].first < votes[last].first) inside -= votes[first++].second;
    best = std::max(best, std::pair(inside, last - first + 1));
  }
  const auto outside = static_cast<double>(votes.size() - best.second);
  return outside < 12 || (total - best.first) / outside >= total / size() / 2;
}

double sign_agreement(const Numbers& a, const Numbers& b) {
  double total = 0;
  for (std::size_t k = 0; k < a.size(); ++k) {
    if (a[k] != 0 && b[k] != 0) total += std::signbit(a[k]) == std::signbit(b[k]) ? 1 : -1;
  }
  return total / static_cast<double>(a.size());
}

}  // namespace weft::auditing
