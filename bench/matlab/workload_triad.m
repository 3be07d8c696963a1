function job = workload_triad(n)
% A scaled sum of two vectors of n doubles.
  a = gpuArray(noise(n, 0));
  b = gpuArray(noise(n, 1));
  job = @() a + 0.3 * b;
end
