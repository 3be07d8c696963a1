function job = workload_sparse(n, precision = 'double')
% A sparse matrix of n compressed rows, times a vector.
  lengths = floor(4 + 32 * noise(n, 0));
  count = sum(lengths);
  starts = gpuArray(int32(cumsum([1; lengths])));
  cols = repelem((1:n)', lengths) + floor(2000 * noise(count, 1)) - 1000;
  cols = gpuArray(int32(min(max(cols, 1), n)));
  values = gpuArray(cast(noise(count, 2), precision));
  x = gpuArray(cast(noise(n, 3), precision));
  numbers = gpuArray((1:n)');
  job = @() arrayfun(@(r) product(starts(r):starts(r + 1) - 1, cols, values, x), numbers);
end

function y = product(entries, cols, values, x)
  y = sum(values(entries) .* x(cols(entries)));
end
