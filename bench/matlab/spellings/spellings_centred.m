function jobs = spellings_centred(n)
% Other ways to write workload_centred.
  a = gpuArray(single(reshape(noise(n * n, 0), n, n)));
  row = gpuArray(single(noise(n, 1)(:)' - 1));
  counter = gpuArray(1:numel(a));
  jobs.repeated_subscript = @() a - row(ones(n, 1), :);
  jobs.column_by_ceil = @() arrayfun(@(k) a(k) - row(ceil(k / n)), counter);
  jobs.value_and_column = @() arrayfun(@(value, j) value - row(1, j), a, gpuArray(uint32(1:n)));
end
