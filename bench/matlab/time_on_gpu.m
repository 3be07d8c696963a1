function time_on_gpu(varargin)
% Times each workload NAME=SIZE as tools/bundle/bench.cpp does, and prints the lines that timings.py reads.
  for word = varargin
    [name, n] = strtok(word{1}, '=');
    n = str2double(n(2:end));
    job = feval(['workload_' name], n);
    total = checksum(job());
    seconds = gputimeit(job);
    if seconds <= 0.005
      seconds = gputimeit(@() ten_times(job)) / 10;
    end
    printf('timed Octave %s %d %.9g %.15g\n', name, n, seconds, total);
    fflush(stdout);
  end
end

% The results are kept, since one that is dropped is never computed.
function results = ten_times(job)
  results = cell(1, 10);
  for k = 1:10
    results{k} = job();
  end
end
