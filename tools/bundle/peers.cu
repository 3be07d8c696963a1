#include <thrust/execution_policy.h>
#include <thrust/inner_product.h>
#include <thrust/transform.h>

#include <map>
#include <memory>
#include <stdexcept>
#include <utility>

#include "noise.h"
#include "peers.h"

namespace weft::bench {
namespace {

void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

template <class T>
class DeviceVector {
 public:
  explicit DeviceVector(const std::vector<T>& values) : size_(values.size()) {
    T* data = nullptr;
    check(cudaMalloc(&data, size_ * sizeof(T)));
    data_.reset(data, cudaFree);
    check(cudaMemcpy(data, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  explicit DeviceVector(std::size_t size) : DeviceVector(std::vector<T>(size)) {}

  T* get() const { return data_.get(); }

  /// Downloads the values, and clears them.
  std::vector<double> operator()() const {
    std::vector<T> values(size_);
    check(cudaMemcpy(values.data(), get(), size_ * sizeof(T), cudaMemcpyDeviceToHost));
    check(cudaMemset(get(), 0, size_ * sizeof(T)));
    return {values.begin(), values.end()};
  }

 private:
  std::size_t size_;
  std::shared_ptr<T> data_;
};

__device__ int thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

constexpr int pixels = 49;

/// Blocks of 16 x 16 threads, each with 2 x 2 results, and the block's 64 patches in shared memory.
__global__ void pairs_kernel(const double* __restrict__ patches, double* __restrict__ out, int n) {
  __shared__ double rows[32 * pixels], columns[32 * pixels];
  const int i0 = blockIdx.x * 32, j0 = blockIdx.y * 32;
  for (int k = threadIdx.y * 16 + threadIdx.x; k < 32 * pixels; k += 256) {
    rows[k] = patches[min(i0 * pixels + k, n * pixels - 1)];
    columns[k] = patches[min(j0 * pixels + k, n * pixels - 1)];
  }
  __syncthreads();
  double total[2][2] = {};
  for (int k = 0; k < pixels; ++k) {
    for (int y = 0; y < 2; ++y) {
      for (int x = 0; x < 2; ++x) {
        const double d =
            columns[(threadIdx.y + 16 * y) * pixels + k] - rows[(threadIdx.x + 16 * x) * pixels + k];
        total[y][x] += d * d;
      }
    }
  }
  for (int y = 0; y < 2; ++y) {
    for (int x = 0; x < 2; ++x) {
      const int i = i0 + threadIdx.x + 16 * x, j = j0 + threadIdx.y + 16 * y;
      if (i < n && j < n) out[i + j * n] = total[y][x] / pixels;
    }
  }
}

Peer pairs() {
  constexpr int n = 3000, blocks = (n + 31) / 32;
  const DeviceVector<double> patches(noise(pixels * n, 0)), out(n * n);
  return {
      [=] { pairs_kernel<<<dim3(blocks, blocks), dim3(16, 16)>>>(patches.get(), out.get(), n); }, {}, out};
}

constexpr int side = 384, padded = side + 20;

__global__ void nlmeans_kernel(const float* __restrict__ image, float* __restrict__ out) {
  const int number = thread_number();
  const float* centre = image + number % side + 10 + (number / side + 10) * padded;
  float patch[pixels];
#pragma unroll
  for (int k = 0; k < pixels; ++k) patch[k] = centre[k % 7 - 3 + (k / 7 - 3) * padded];
  float total = 0, weights = 0;
  for (int j = -7; j <= 7; ++j) {
    for (int i = -7; i <= 7; ++i) {
      const float* other = centre + i + j * padded;
      float distance = 0;
#pragma unroll
      for (int k = 0; k < pixels; ++k) {
        const float d = patch[k] - other[k % 7 - 3 + (k / 7 - 3) * padded];
        distance += d * d;
      }
      const float weight = expf(-distance / 8);
      total += weight * *other;
      weights += weight;
    }
  }
  out[number] = total / weights;
}

Peer nlmeans() {
  const DeviceVector<float> image(noise<float>(padded * padded, 0)), out(side * side);
  return {[=] { nlmeans_kernel<<<side * side / 128, 128>>>(image.get(), out.get()); }, {}, out};
}

__global__ void mandelbrot_kernel(double* out) {
  const int number = thread_number();
  const double x0 = number % 1024 * (2.5 / 1024) - 2, y0 = number / 1024 * (2.5 / 1024) - 1.25;
  double x = x0, y = y0;
  int count = 0;
  for (; count < 500 && x * x + y * y <= 4; ++count) {
    const double next = x * x - y * y + x0;
    y = 2 * x * y + y0;
    x = next;
  }
  out[number] = count;
}

Peer mandelbrot() {
  const DeviceVector<double> out(1 << 20);
  return {[=] { mandelbrot_kernel<<<(1 << 20) / 256, 256>>>(out.get()); }, {}, out};
}

__device__ double3 slope(double3 u, double rho) {
  return {10 * (u.y - u.x), u.x * (rho - u.z) - u.y, u.x * u.y - 8.0 / 3 * u.z};
}
__device__ double3 step(double3 u, double h, double3 k) {
  return {u.x + h * k.x, u.y + h * k.y, u.z + h * k.z};
}

__global__ void lorenz_kernel(const double* __restrict__ rhos, double* __restrict__ out) {
  constexpr double h = 0.005;
  const double rho = rhos[thread_number()];
  double3 u{1, 1, 1};
  for (int count = 0; count < 500; ++count) {
    const double3 k1 = slope(u, rho);
    const double3 k2 = slope(step(u, h / 2, k1), rho);
    const double3 k3 = slope(step(u, h / 2, k2), rho);
    const double3 k4 = slope(step(u, h, k3), rho);
    u = step(u, h / 6, step(step(step(k1, 2, k2), 2, k3), 1, k4));
  }
  out[thread_number()] = u.z;
}

Peer lorenz() {
  constexpr int n = 32768;
  const DeviceVector<double> rhos(noise(n, 0, 5, 15)), out(n);
  return {[=] { lorenz_kernel<<<n / 64, 64>>>(rhos.get(), out.get()); }, {}, out};
}

__global__ void options_kernel(const double* __restrict__ spots, const double* __restrict__ strikes,
                               const double* __restrict__ times, double* __restrict__ out) {
  constexpr double r = 0.03, v = 0.25, sqrt2 = 1.4142135623730951;
  const int i = thread_number();
  const double s = spots[i], k = strikes[i], t = times[i];
  const double spread = v * sqrt(t);
  const double d1 = (log(s / k) + (r + v * v / 2) * t) / spread;
  out[i] = s * erfc(-d1 / sqrt2) / 2 - k * exp(-r * t) * erfc(-(d1 - spread) / sqrt2) / 2;
}

Peer options() {
  constexpr int n = 1 << 22;
  const DeviceVector<double> s(noise(n, 0, 50, 100)), k(noise(n, 1, 50, 100)), t(noise(n, 2, 0.25, 2)),
      out(n);
  return {[=] { options_kernel<<<n / 256, 256>>>(s.get(), k.get(), t.get(), out.get()); }, {}, out};
}

struct Saturated {
  __host__ __device__ float operator()(float x) const { return x > 0.75f ? 1 : x < 0.25f ? 0 : x; }
};

__global__ void saturate_kernel(const float4* __restrict__ in, float4* __restrict__ out) {
  const Saturated f;
  const float4 x = in[thread_number()];
  out[thread_number()] = {f(x.x), f(x.y), f(x.z), f(x.w)};
}

Peer saturate() {
  constexpr int n = 1 << 25;
  const DeviceVector<float> in(noise<float>(n, 0)), out(n);
  return {
      [=] {
        saturate_kernel<<<n / 1024, 256>>>(reinterpret_cast<float4*>(in.get()),
                                           reinterpret_cast<float4*>(out.get()));
      },
      [=] { thrust::transform(thrust::cuda::par_nosync, in.get(), in.get() + n, out.get(), Saturated{}); },
      out};
}

struct SquaredDifference {
  __host__ __device__ double operator()(double a, double b) const { return (a - b) * (a - b); }
};

__global__ void sqdist_kernel(const double2* __restrict__ a, const double2* __restrict__ b, double* out,
                              int n) {
  const SquaredDifference f;
  double total = 0;
  for (int i = thread_number(); i < n; i += gridDim.x * blockDim.x)
    total += f(a[i].x, b[i].x) + f(a[i].y, b[i].y);
  for (int gap = 16; gap > 0; gap /= 2) total += __shfl_down_sync(~0u, total, gap);
  if (threadIdx.x % 32 == 0) atomicAdd(out, total);
}

Peer sqdist() {
  constexpr int n = 1 << 24;
  const DeviceVector<double> a(noise(n, 0)), b(noise(n, 1)), out(1);
  const auto on_host = std::make_shared<std::vector<double>>();
  return {[=] {
            check(cudaMemsetAsync(out.get(), 0, sizeof(double)));
            sqdist_kernel<<<1024, 256>>>(reinterpret_cast<double2*>(a.get()),
                                         reinterpret_cast<double2*>(b.get()), out.get(), n / 2);
          },
          [=] {
            *on_host = {thrust::inner_product(thrust::device, a.get(), a.get() + n, b.get(), 0.0,
                                              ::cuda::std::plus<double>{}, SquaredDifference{})};
          },
          [=] { return on_host->empty() ? out() : std::exchange(*on_host, {}); }};
}

Peer copy() {
  const DeviceVector<char> from(copied_bytes), to(copied_bytes);
  return {
      [=] { check(cudaMemcpyAsync(to.get(), from.get(), copied_bytes, cudaMemcpyDeviceToDevice)); }, {}, {}};
}

}  // namespace

Peer prepare_peer(std::string_view workload, int device) {
  const std::map<std::string_view, Peer (*)()> table{
      {"pairs", pairs},     {"nlmeans", nlmeans},   {"mandelbrot", mandelbrot}, {"lorenz", lorenz},
      {"options", options}, {"saturate", saturate}, {"sqdist", sqdist},         {"copy", copy}};
  check(cudaSetDevice(device));
  const auto found = table.find(workload);
  return found != table.end() ? found->second() : Peer{};
}

void wait_for_peers() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

}  // namespace weft::bench
