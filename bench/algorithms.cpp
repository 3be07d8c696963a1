// Times sort, scan and reduce on 2^24 elements beside Thrust's OpenMP and TBB systems.
#include <fmt/core.h>
#include <weft/weft.h>

#include <cmath>
#include <cstdio>
#include <thread>

#include "measure.h"
#include "noise.h"
#include "thrust_peers.h"

namespace weft::bench {
namespace {

template <class T>
bool compare(std::string_view name, Algorithm algorithm, const std::function<Array(const Array&)>& ours) {
  const std::vector<T> input = noise<T>(1 << 24, 0);
  const Array a = from_host(input);
  const double checksum = checksum_of(ours(a).template to_vector<T>());
  const auto best_of_five = [](const std::function<double()>& timed) {
    // Lets the last contender's threads stop spinning.
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    return std::min({timed(), timed(), timed(), timed(), timed()});
  };
  const double seconds = best_of_five([&] { return seconds_for([&] { eval(ours(a)).device().wait(); }); });

  fmt::print("{:<24}{:>9.1f}", name, 1e3 * seconds);
  bool agreed = true;
  for (const System system : {System::openmp, System::tbb}) {
    std::vector<T> output(algorithm == Algorithm::reduce ? 1 : input.size());
    const double theirs = best_of_five([&] {
      // Thrust sorts in place, and is not charged for the copy that Weft makes.
      if (algorithm == Algorithm::sort) output = input;
      return seconds_for([&] { run_thrust(system, algorithm, input, output); });
    });
    agreed &= std::abs(checksum_of(output) / checksum - 1) < 1e-9;
    fmt::print("{:>9.1f}{:>7.2f}x", 1e3 * theirs, theirs / seconds);
  }
  fmt::print("  {}\n", agreed ? "agree" : "DIFFER");
  std::fflush(stdout);
  return agreed;
}

}  // namespace
}  // namespace weft::bench

int main() {
  using namespace weft;
  using bench::Algorithm;
  using bench::compare;
  const auto add = [](const Array& x, const Array& y) { return x + y; };
  fmt::print("{:<24}{:>9}{:>9}{:>8}{:>9}{:>8}  results\n", "ms, beside Thrust", "Weft", "OpenMP", "gain",
             "TBB", "gain");
  bool agreed = compare<float>("sort f32", Algorithm::sort, [](const Array& a) { return sort(a); });
  agreed &= compare<double>("sort f64", Algorithm::sort, [](const Array& a) { return sort(a); });
  agreed &=
      compare<double>("scan f64", Algorithm::scan, [&](const Array& a) { return inclusive_scan(a, add); });
  agreed &= compare<double>("reduce f64", Algorithm::reduce, [](const Array& a) { return reduce(a, 0); });
  agreed &= compare<double>("reduce f64, own operator", Algorithm::reduce,
                            [&](const Array& a) { return reduce(a, 0, add); });
  return agreed ? 0 : 1;
}
