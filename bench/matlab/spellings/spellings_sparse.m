function jobs = spellings_sparse(n)
% Other ways to write workload_sparse.
  lengths = floor(4 + 32 * noise(n, 0));
  count = sum(lengths);
  starts = gpuArray(int32(cumsum([1; lengths])));
  cols = repelem((1:n)', lengths) + floor(2000 * noise(count, 1)) - 1000;
  cols = gpuArray(int32(min(max(cols, 1), n)));
  values = gpuArray(noise(count, 2));
  x = gpuArray(noise(n, 3));
  csr = struct('indptr', starts - 1, 'indices', cols - 1, 'data', values);
  offsets = gpuArray(cumsum(lengths) - lengths);
  lengths = gpuArray(lengths);
  places = double(cols);
  jobs.zero_based_struct = @() arrayfun(@(r) row_times(csr, r, x), gpuArray(0:n - 1)');
  jobs.bounds_as_arguments = @() arrayfun(@(first, next) dot(values(first:next - 1), x(cols(first:next - 1))), ...
                                          starts(1:end - 1), starts(2:end));
  jobs.offset_and_length = @() arrayfun(@(offset, len) consume(offset, len, places, values, x), offsets, lengths);
end

function y = row_times(csr, r, x)
  y = 0;
  for k = csr.indptr(r + 1):csr.indptr(r + 2) - 1
    y += csr.data(k + 1) * x(csr.indices(k + 1) + 1);
  end
end

function y = consume(k, left, cols, values, x)
  y = 0;
  while left > 0
    k = k + 1;
    y = y + values(k) * x(cols(k));
    left = left - 1;
  end
end
