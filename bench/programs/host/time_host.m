function time_host(name)
% Prints "result seconds checksum" for one workload on Octave's own arrays.
  rand('state', 1);
  randn('state', 1);
  job = feval(name, @(x) x);
  seconds = [];
  while numel(seconds) < 6 && sum(seconds) < 1
    clear out
    start = tic;
    out = job();
    seconds(end + 1) = toc(start);
  end
  printf('result %.6f %.15g\n', min(seconds), checksum(out));
end
