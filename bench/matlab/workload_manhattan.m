function job = workload_manhattan(n, precision = 'double')
% Weighted L1 distances between two sets of n points in 32 dimensions.
  x = gpuArray(cast(reshape(noise(32 * n, 0), 32, n), precision));
  y = gpuArray(cast(reshape(noise(32 * n, 1), 32, n), precision));
  w = gpuArray(cast(noise(32, 2), precision));
  job = @() arrayfun(@(i, j) sum(w .* abs(x(:, i) - y(:, j))), gpuArray(1:n)', gpuArray(1:n));
end
