function jobs = spellings_sqdist(n)
% Other ways to write workload_sqdist.
  a = gpuArray(noise(n, 0));
  b = gpuArray(noise(n, 1));
  jobs.inner_product = @() (a - b)' * (a - b);
  jobs.squared_norm = @() norm(a - b) ^ 2;
  jobs.mean_of_terms = @() n * mean(arrayfun(@(k) squared_gap(a, b, k), gpuArray(1:n)));
end

function s = squared_gap(a, b, k)
  gap = a(k) - b(k);
  s = gap * gap;
end
