% T = gputimeit(F)
% T = gputimeit(F, NUMOUTPUTS)
%
% The median time in seconds of calling F with no arguments and NUMOUTPUTS
% outputs (1 by default, if F has one). F is first called until it compiles no
% more kernels, and each time includes the wait for its results.
%
% See also: gpuDevice, weft.stats.
function seconds = gputimeit(f, outputs)
  if nargin < 1 || ~is_function_handle(f)
    error('weft:invalid-argument', 'gputimeit: give a function handle that takes no arguments');
  end
  if nargin < 2
    outputs = 0;  % Octave still returns a first output, if there is one
  end
  id = __weft__('selected_device');
  __weft__('wait', id);

  % A kernel is compiled at most three times.
  for warm_up = 1:4
    before = weft.stats();
    time_once(f, outputs, id);
    after = weft.stats();
    if after.compilations == before.compilations
      break
    end
  end

  times = [];
  while numel(times) < 3 || (numel(times) < 1000 && sum(times) < 0.2)
    times(end + 1) = time_once(f, outputs, id);
  end
  seconds = median(times);
end

function seconds = time_once(f, outputs, id)
  start = tic();
  [results{1:outputs}] = f();  % kept, because only what is referenced is evaluated
  __weft__('wait', id);
  seconds = toc(start);
end
