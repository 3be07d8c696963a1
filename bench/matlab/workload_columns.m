function job = workload_columns(n)
% The sum of each column of an n x n matrix.
  a = gpuArray(reshape(noise(n * n, 0), n, n));
  job = @() sum(a, 1);
end
