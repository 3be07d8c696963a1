function jobs = spellings_columns(n)
% Other ways to write workload_columns.
  a = gpuArray(reshape(noise(n * n, 0), n, n));
  offsets = gpuArray(0:n:n * (n - 1));
  jobs.ones_times = @() ones(1, n, 'like', a) * a;
  jobs.linear_slices = @() arrayfun(@(offset) sum(a(offset + (1:n))), offsets);
  jobs.loop_over_values = @() arrayfun(@(j) add_up(a(:, j)), gpuArray(1:columns(a))');
end

function total = add_up(column)
  total = 0;
  for value = column'
    total += value;
  end
end
