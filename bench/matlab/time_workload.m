function time_workload(name, sizes)
% Prints the seconds and the checksum of a workload on gpuArrays. A name may end in -single or -double.
% The last size is timed. Earlier ones run once, so that the size is no longer baked into the kernels.
  [name, precision] = strtok(name, '-');
  precision = strsplit(precision, '-')(2:end);
  for n = sizes
    job = feval(['workload_' name], n, precision{:});
    if n ~= sizes(end)
      gather(job());
    end
  end
  device = gpuDevice();
  wait(device);
  seconds = zeros(1, 6);
  for k = 1:6
    clear out
    start = tic;
    out = job();
    wait(device);
    seconds(k) = toc(start);
  end
  printf('%.9f %.15g 0 0 0\n', min(seconds(2:end)), checksum(out));
end
