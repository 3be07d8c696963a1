function job = workload_saturate(n)
% Two masked assignments on a copy of n singles: bound by memory.
  a = gpuArray(single(noise(n, 0)));
  job = @() clip(a);
end

function a = clip(a)
  a(a > 0.75) = 1;
  a(a < 0.25) = 0;
end
