% Uses numel, and a loop over a captured vector, inside arrayfun.
1;

function y = horner(coefficients, x)
  y = 0;
  for k = 1:numel(coefficients)
    y = y * x + coefficients(k);
  end
end

coefficients = [2 0 -1];
disp(gather(arrayfun(@(x) horner(coefficients, x), gpuArray(0:4))));

% Prints:
%   -1 1 7 17 31
