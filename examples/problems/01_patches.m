% Compares every patch with every other, through a named function of two columns of a captured matrix.
1;

function d = distance(p, q)
  d = sum((p - q) .^ 2) / numel(p);
end

n = 1000;
patches = gpuArray(repmat(1:n, 49, 1));
before = weft.stats();
d = arrayfun(@(i, j) distance(patches(:, i), patches(:, j)), gpuArray(1:n)', gpuArray(1:n));
after = weft.stats();
printf('%d x %d distances, and d(2, 5) is %g\n', size(d), gather(d(2, 5)));
printf('%d calls fell back to the host\n', after.host_fallbacks - before.host_fallbacks);

% Prints:
%   1000 x 1000 distances, and d(2, 5) is 9
%   0 calls fell back to the host
