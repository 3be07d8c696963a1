function jobs = spellings_triad(n)
% Other ways to write workload_triad.
  a = gpuArray(noise(n, 0));
  b = gpuArray(noise(n, 1));
  both = [a, b];
  scale = gpuArray(0.3);
  counter = gpuArray(int32(0):int32(n - 1));
  jobs.matrix_times_weights = @() both * [1; 0.3];
  jobs.integer_counter = @() arrayfun(@(k) a(k + 1) + scale * b(k + 1), counter);
  jobs.into_preallocated = @() axpy(n, 0.3, b, a);
end

function z = axpy(n, alpha, x, y)
  z = zeros(n, 1, 'like', x);
  z(1:n) = y(1:n) + alpha * x(1:n);
end
