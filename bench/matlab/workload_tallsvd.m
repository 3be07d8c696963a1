function job = workload_tallsvd(n)
% Singular values of an n x 1000 matrix.
  a = gpuArray(reshape(noise(1000 * n, 0), n, 1000));
  job = @() svd(a);
end
