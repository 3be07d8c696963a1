% What a kernel cannot do is refused by name, with its line and a remedy.
1;

function y = scaled(x)
  global gain
  y = gain * x;
end

try
  arrayfun(@scaled, gpuArray(1:3));
catch problem
  disp(problem.message);
end

% Prints:
%   'global' cannot run in a kernel
%   :5); pass the value as an argument
