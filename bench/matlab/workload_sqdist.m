function job = workload_sqdist(n)
% Squared distance between two vectors of n doubles: a fused reduction.
  a = gpuArray(noise(n, 0));
  b = gpuArray(noise(n, 1));
  job = @() sum((a - b) .^ 2);
end
