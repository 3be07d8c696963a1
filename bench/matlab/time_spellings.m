function time_spellings(name, n)
% Prints a table row for each other way to write a workload: its milliseconds, and their ratio to the workload's.
% The two take turns, so that a busy moment on the machine does not fall on one alone.
  addpath(fullfile(fileparts(mfilename('fullpath')), 'spellings'));
  usual = feval(['workload_' name], n);
  expected = checksum(usual());
  for [job, spelling] = feval(['spellings_' name], n)
    if abs(checksum(job()) / expected - 1) > 1e-5
      error('%s written as %s gives other values', name, spelling);
    end
    best = [Inf, Inf];
    for turn = 1:7
      best = min(best, [seconds_for(job), seconds_for(usual)]);
    end
    printf('| %-16s | %-28s | %10.1f | %9.2fx |\n', name, spelling, 1e3 * best(1), best(1) / best(2));
  end
end

function seconds = seconds_for(job)
  device = gpuDevice();
  start = tic;
  out = job();
  wait(device);
  seconds = toc(start);
end
