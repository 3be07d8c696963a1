function jobs = spellings_running(n)
% Other ways to write workload_running.
  a = gpuArray(noise(n, 0));
  jobs.along_a_row = @() cumsum(a.', 2);
  jobs.recursive_filter = @() filter(1, [1, -1], a);
  jobs.from_zero = @() balance(0, a);
end

function totals = balance(opening, changes)
  totals = cumsum([opening; changes]);
  totals = totals(2:end);
end
