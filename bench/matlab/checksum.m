function total = checksum(out)
% Weighted, so that it notices values in the wrong places.
  values = double(gather(out)(:));
  total = sum(values .* (1 + mod(0:numel(values) - 1, 7)'));
end
