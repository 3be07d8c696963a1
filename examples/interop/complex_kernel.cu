// Your own CUDA kernel between two of Weft's transforms. It shifts a signal by turning its spectrum's phases.
#include <cuComplex.h>
#include <weft/cuda.h>
#include <weft/weft.h>

#include <iostream>

__global__ void delay(cuDoubleComplex* spectrum, std::size_t count, double samples) {
  const std::size_t k = blockIdx.x * std::size_t{blockDim.x} + threadIdx.x;
  if (k >= count) return;
  const double half_turns = -2 * samples * static_cast<double>(k) / static_cast<double>(count);
  spectrum[k] = cuCmul(spectrum[k], make_cuDoubleComplex(cospi(half_turns), sinpi(half_turns)));
}

int main() try {
  using namespace weft;
  const std::int64_t count = 1000;
  const Array signal = cast(iota(count), f64);

  Array spectrum = fft(signal);
  {
    const Borrow<cuDoubleComplex> z(spectrum);
    const cudaStream_t stream = cuda_stream(z);
    const unsigned threads = 256;
    delay<<<(z.size() + threads - 1) / threads, threads, 0, stream>>>(z.data(), z.size(), 3);
    if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
      throw std::runtime_error(cudaGetErrorString(status));
    }
  }  // There is no need to wait: Weft's next work follows on the same stream.

  const Array expected = (iota(count) + count - 3) % count;
  const auto error = max(abs(ifft(spectrum) - expected)).item<double>();
  std::cout << "Delayed by 3 samples, with a largest error of " << error << '\n';
  return error < 1e-9 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
