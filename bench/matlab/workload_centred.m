function job = workload_centred(n)
% An n x n matrix of singles, less a row.
  a = gpuArray(single(reshape(noise(n * n, 0), n, n)));
  row = gpuArray(single(noise(n, 1)(:)' - 1));
  job = @() a - row;
end
