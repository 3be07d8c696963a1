function job = workload_rows(n)
% The sum of each row of an n x n matrix.
  a = gpuArray(reshape(noise(n * n, 0), n, n));
  job = @() sum(a, 2);
end
