// Thrust's algorithms on Weft's arrays, and Weft's on Thrust's vectors. nvcc builds this for CUDA. A C++
// compiler builds it for the CPU, given -fopenmp and -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP.
#include <thrust/complex.h>
#include <thrust/device_vector.h>
#include <thrust/transform.h>
#include <weft/thrust.h>
#include <weft/weft.h>

#include <iostream>

using Complex = thrust::complex<float>;

struct Power {
  __host__ __device__ float operator()(const Complex& z) const { return thrust::norm(z); }
};

int main() try {
  using namespace weft;
  const Array x = cast(iota(100), f32);

  const Borrow<const Complex> z(make_complex(x, x));
  auto powers = std::make_shared<thrust::device_vector<float>>(z.size());
  thrust::transform(thrust_begin(z), thrust_end(z), powers->begin(), Power{});

  // The deleter holds the vector for as long as Weft needs its elements.
  const Array adopted = adopt(thrust::raw_pointer_cast(powers->data()), x.shape(), [powers](float*) {});
  const auto total = sum(adopted).item<float>();
  std::cout << "The total power is " << total << '\n';
  return total == sum(2 * x * x).item<float>() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
