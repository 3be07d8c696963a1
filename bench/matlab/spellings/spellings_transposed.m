function jobs = spellings_transposed(n)
% Other ways to write workload_transposed.
  a = gpuArray(reshape(noise(n * n, 0), n, n));
  [across, down] = meshgrid(gpuArray(1:n));
  jobs.add_then_permute = @() permute(1 + a, [2 1]);
  jobs.swapped_subscripts = @() arrayfun(@(i, j) a(j, i) + 1, down, across);
  jobs.flat_counter = @() arrayfun(@(k) mirrored(a, k) + 1, gpuArray(0:n * n - 1));
end

function v = mirrored(a, k)
  n = length(a);
  i = mod(k, n);
  j = (k - i) / n;
  v = a(i * n + j + 1);
end
