function job = workload_transposed(n)
% The transpose of an n x n matrix, plus one.
  a = gpuArray(reshape(noise(n * n, 0), n, n));
  job = @() a' + 1;
end
