function jobs = spellings_pairs(n)
% Other ways to write workload_pairs.
  npix = 49;
  blocks = gpuArray(reshape(noise(npix * n, 0), npix, n));
  patches = reshape(blocks, 7, 7, n);
  first = gpuArray(repelem(1:n, n));
  second = gpuArray(repmat(1:n, 1, n));
  list = [first; second]';
  jobs.square_patches = @() arrayfun(@(i, j) mean((patches(:, :, i) - patches(:, :, j))(:) .^ 2), first, second);
  jobs.list_of_pairs = @() arrayfun(@(k) listed(blocks, list(k, :)), gpuArray(1:rows(list)));
  jobs.skip_diagonal = @() arrayfun(@(k) off_diagonal(blocks, k, n, npix), gpuArray(1:n * n));
end

function d = listed(blocks, pair)
  gap = blocks(:, pair(1)) - blocks(:, pair(2));
  d = gap' * gap / length(gap);
end

function d = off_diagonal(blocks, k, n, npix)
  i = ceil(k / n);
  j = k - (i - 1) * n;
  d = 0;
  if i ~= j
    for p = 1:npix
      d = d + (blocks((i - 1) * npix + p) - blocks((j - 1) * npix + p)) ^ 2;
    end
    d = d / npix;
  end
end
