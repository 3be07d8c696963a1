function time_overheads()
% Prints what an arrayfun costs when its kernel is cached and its arrays are tiny, and what the package adds to a start.
  x = gpuArray(noise(100, 0));
  line = @(v) 2 * v + 1;
  jobs = {'2 * v + 1', @() arrayfun(line, x); 'pairs', workload_pairs(4); 'mandelbrot', workload_mandelbrot(2);
          'nlmeans', workload_nlmeans(2); 'lorenz', workload_lorenz(2)};
  device = gpuDevice();
  for k = 1:rows(jobs)
    printf('%-24s%7.0f us\n', jobs{k, 1}, 1e6 * best_seconds(@() repeated(jobs{k, 2}, device, 200)) / 200);
  end

  % The folder travels in the environment, so that no shell reads it.
  setenv('WEFT_PACKAGE', fileparts(which('gpuArray')));
  start = @(code) best_seconds(@() assert(system(['octave-cli --quiet --norc --no-history --eval "' code '"']) == 0));
  bare = start('1;');
  printf('%-24s%7.0f ms\n', 'loading the package', 1e3 * (start('addpath(getenv(''WEFT_PACKAGE''));') - bare));
end

function repeated(job, device, count)
  for k = 1:count
    out = job();
  end
  wait(device);
end

function best = best_seconds(work)
  best = Inf;
  for k = 1:6
    start = tic;
    work();
    best = min(best, toc(start));
  end
end
