function time_compiled()
% Prints the milliseconds that each function in loops/ takes in the interpreter, and under weft.compile.
  folder = fullfile(fileparts(mfilename('fullpath')), 'loops');
  addpath(folder);
  gains = [];
  printf('%-26s %12s %10s %10s %8s\n', 'ms', 'interpreted', '1st call', 'compiled', 'gain');
  for file = dir(fullfile(folder, '*.m'))'
    [f, args] = feval(file.name(1:end - 2));
    [plain, expected] = least_time(f, args, nargout(f), 2);
    first = least_time(weft.compile(f), args, nargout(f), 1);
    [compiled, actual] = least_time(weft.compile(f), args, nargout(f), 10);
    assert(actual, expected, 1e-9);
    gains(end + 1) = plain / compiled;
    printf('%-26s %12.0f %10.0f %10.2f %8.0f\n', file.name(1:end - 2), 1e3 * [plain, first, compiled], gains(end));
  end
  printf('geometric mean %.0f\n', exp(mean(log(gains))));
end

function [seconds, results] = least_time(f, args, outputs, runs)
  seconds = Inf;
  results = cell(1, outputs);
  for run = 1:runs
    start = tic;
    evalc('[results{:}] = f(args{:});');
    seconds = min(seconds, toc(start));
  end
end
