function jobs = spellings_tallsvd(n)
% Other ways to write workload_tallsvd.
  a = gpuArray(reshape(noise(1000 * n, 0), n, 1000));
  jobs.economy = @() svd(a, 0);
  jobs.of_the_transpose = @() svd(a.');
  jobs.triangle_first = @() by_triangle(a);
end

function s = by_triangle(a)
  [~, r] = qr(a, 0);
  s = svd(r);
end
