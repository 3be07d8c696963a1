#include "thrust_peers.h"

#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/system/omp/execution_policy.h>
#include <thrust/system/tbb/execution_policy.h>

namespace weft::bench {

template <class T>
void run_thrust(System system, Algorithm algorithm, const std::vector<T>& input, std::vector<T>& output) {
  const auto run = [&](auto policy) {
    const T* first = input.data();
    const T* last = first + input.size();
    switch (algorithm) {
      case Algorithm::sort: thrust::sort(policy, output.data(), output.data() + output.size()); break;
      case Algorithm::scan: thrust::inclusive_scan(policy, first, last, output.data()); break;
      case Algorithm::reduce: output[0] = thrust::reduce(policy, first, last); break;
    }
  };
  system == System::openmp ? run(thrust::omp::par) : run(thrust::tbb::par);
}

template void run_thrust(System, Algorithm, const std::vector<float>&, std::vector<float>&);
template void run_thrust(System, Algorithm, const std::vector<double>&, std::vector<double>&);

}  // namespace weft::bench
