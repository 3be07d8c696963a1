function job = workload_running(n)
% The running sum of n doubles.
  a = gpuArray(noise(n, 0));
  job = @() cumsum(a);
end
