function jobs = spellings_rows(n)
% Other ways to write workload_rows.
  a = gpuArray(reshape(noise(n * n, 0), n, n));
  numbers = gpuArray(1:n)';
  jobs.transposed_twice = @() sum(a')';
  jobs.strided_slice = @() arrayfun(@(i) sum(a(i:n:end)), numbers);
  jobs.while_loop = @() arrayfun(@(i) row_total(a, i), numbers);
end

function total = row_total(a, i)
  total = 0;
  j = 1;
  while j <= size(a, 2)
    total = total + a(i, j);
    j = j + 1;
  end
end
